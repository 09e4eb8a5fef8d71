cmake_minimum_required(VERSION 4.4)
project(consumer C)
find_package(Brook 0.2 REQUIRED)

add_executable(main main.c)
target_compile_definitions(main PRIVATE BIAS=1)
brook_add_kernels(main amplify.br)
