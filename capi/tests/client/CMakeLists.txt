# A client of an installed kmangle, or of the checkout KMANGLE_SOURCE.
cmake_minimum_required(VERSION 3.20)
project(client C CXX)

if(KMANGLE_SOURCE)
  include(FetchContent)
  FetchContent_Declare(kmangle SOURCE_DIR "${KMANGLE_SOURCE}")
  FetchContent_MakeAvailable(kmangle)
else()
  find_package(kmangle 0.1 REQUIRED)
endif()

add_compile_options(-Wall -Wextra -Wconversion -Werror -pedantic)

add_executable(c-static client.c)
target_link_libraries(c-static PRIVATE kmangle::kmangle)

add_executable(cpp-shared client.cpp)
# The library is to raise this.
set_target_properties(cpp-shared PROPERTIES CXX_STANDARD 11)
target_compile_options(cpp-shared PRIVATE -fno-exceptions)
target_link_libraries(cpp-shared PRIVATE kmangle::shared)
