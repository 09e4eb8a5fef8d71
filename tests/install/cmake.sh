#!/bin/sh
# A consumer that is built with the CMake package.
. "$top_srcdir/tests/install/installation.sh"
need_device
need_programs cmake ninja
unset LD_LIBRARY_PATH PKG_CONFIG_PATH

configure() {
    cmake -DCMAKE_PREFIX_PATH="$prefix;$libdir/cmake" "$@"
}

copy_consumer 'for make'
configure -S 'for make' -B made -G 'Unix Makefiles'
builds_consumer 'for make' made/main cmake --build made -j4
test ! -e "$libdir/libbrook.so" || links_shared made/main || fail "the default is not shared"

# The other choices: Ninja, the static library if there is one, and a project without C.
copy_consumer cxx
sed -i 's/consumer C)/consumer CXX)/; s/main\.c/main.cpp/' cxx/CMakeLists.txt
mv cxx/main.c cxx/main.cpp
static=$(test -e "$libdir/libbrook.a" && echo ON || echo OFF)
configure -S cxx -B ninja -G Ninja -DBrook_USE_STATIC_LIBS="$static"
cmake --build ninja --target codegen
test -s ninja/main_brook/amplify.h && test ! -e ninja/main || fail "codegen is not just brcc"
builds_consumer cxx ninja/main cmake --build ninja
test "$static" = OFF || ! links_shared ninja/main || fail "the static library is not used"

# refuses TEXT EDIT expects TEXT from CMake after the sed command EDIT.
refuses() {
    sed "$2" "$top_srcdir/tests/install/consumer/CMakeLists.txt" >'for make/CMakeLists.txt'
    ! cmake made >messages 2>&1 || fail "CMake accepts $2"
    grep -F "$1" messages || fail "CMake said: $(cat messages)"
}
refuses "there is no target 'mian'" 's/kernels(main/kernels(mian/'
refuses 'would give amplify.h' 's|amplify.br|& other/&|'
refuses 'requested version "99"' 's/Brook 0.2/Brook 99/'
