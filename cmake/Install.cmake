# What `cmake --install` and CPack deliver.
include(GNUInstallDirs)

install(TARGETS vkbench)
install(DIRECTORY schemas scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/vkbench)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# The executable writes these itself, so a cross build goes without them.
function(vkbench_install_manual what folder name)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:vkbench>\" manual ${what}
    OUTPUT_FILE \"${PROJECT_BINARY_DIR}/manual.${what}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/manual.${what} DESTINATION ${folder} RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  vkbench_install_manual(man ${CMAKE_INSTALL_MANDIR}/man1 vkbench.1)
  vkbench_install_manual(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions vkbench)
  vkbench_install_manual(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions _vkbench)
  vkbench_install_manual(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _vkbench)  # Debian's, under /usr
endif()

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The vkbench project" CACHE STRING "The maintainer that packages name")
set(CPACK_PACKAGE_DESCRIPTION
  "Measures memory bandwidth, arithmetic peaks, launch cost, scan, sort and your own shaders,\nand gates CI on them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)  # it is loaded at run time
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
include(CPack)
