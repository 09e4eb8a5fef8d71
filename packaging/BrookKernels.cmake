# brook_add_kernels(TARGET FILE.br... [CXX] [OPTIONS FLAG...])
#
# Compiles each file with brcc into TARGET, puts the generated headers on its include path, and links
# it with libbrook. brcc gets TARGET's include directories and definitions, then the OPTIONS. With
# CXX, or in a project without C, the host code is C++.

cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

function(brook_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "CXX" "" "OPTIONS")
    if(NOT TARGET ${target})
        message(FATAL_ERROR "brook_add_kernels: there is no target '${target}'")
    endif()
    if(NOT arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "brook_add_kernels: no .br file is given for '${target}'")
    endif()
    # CMake shows a custom command only to the targets of its own directory.
    get_target_property(home ${target} BINARY_DIR)
    if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
        message(FATAL_ERROR "brook_add_kernels: call it in the directory that adds '${target}'")
    endif()

    set(suffix c)
    if(arg_CXX OR NOT CMAKE_C_COMPILER_LOADED)
        set(suffix cpp)
        list(APPEND arg_OPTIONS --cxx)
    endif()
    # System headers are for the host compiler alone.
    set(includes
        "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include(/|$)>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_brook")

    foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE source)
        cmake_path(GET file STEM LAST_ONLY name)
        set(prefix "${folder}/${name}")
        get_target_property(sources ${target} SOURCES)
        if("${prefix}.h" IN_LIST sources)
            message(FATAL_ERROR "brook_add_kernels: two files of '${target}' would give ${name}.h")
        endif()
        add_custom_command(
            OUTPUT "${prefix}.${suffix}" "${prefix}.h" "${prefix}.cl"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND Brook::brcc
                "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
                "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
                ${arg_OPTIONS} -MF "${prefix}.d" -o "${prefix}" "${source}"
            DEPENDS "${source}" Brook::brcc
            DEPFILE "${prefix}.d"
            COMMENT "Compiling Brook file ${file}"
            CODEGEN COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE "${prefix}.${suffix}" "${prefix}.h")
    endforeach()

    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    # target_link_libraries would bind the caller to one of its two signatures.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Brook::brook)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Brook::brook)
endfunction()

cmake_policy(POP)
