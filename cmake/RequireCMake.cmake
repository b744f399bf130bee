# The scripts run this alone too, since an older CMake cannot read the presets.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "vkbench needs CMake 4.4, not ${CMAKE_VERSION}: get it from https://cmake.org/download "
    "or with `micromamba install -c conda-forge cmake`.")
endif()
