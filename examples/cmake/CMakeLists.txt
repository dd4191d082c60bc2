# An ordinary build of C++ and CUDA. To speed it up, configure with -DCMAKE_PROJECT_INCLUDE=.../cmake/Coarsen.cmake
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to compile for")
project(perceptron LANGUAGES CXX CUDA)

add_library(layers STATIC layers.cu)
target_include_directories(layers PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

add_executable(perceptron main.cpp)
target_link_libraries(perceptron PRIVATE layers)
