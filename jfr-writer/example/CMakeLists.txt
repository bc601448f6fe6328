cmake_minimum_required(VERSION 3.22)
project(orders LANGUAGES C)

find_package(jfr-writer REQUIRED)
add_executable(orders orders.c)
target_link_libraries(orders PRIVATE jfr::writer)
