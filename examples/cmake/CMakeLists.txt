cmake_minimum_required(VERSION 3.20)
project(examples CXX)

find_package(kmangle 0.1 REQUIRED)

add_executable(names names.cpp)
target_link_libraries(names PRIVATE kmangle::kmangle)

add_executable(crash crash.cpp)
target_link_libraries(crash PRIVATE kmangle::kmangle ${CMAKE_DL_LIBS})
# dladdr sees only exported symbols.
set_target_properties(crash PROPERTIES ENABLE_EXPORTS ON)
