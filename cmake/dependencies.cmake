# Archives, not shared objects: loading those would cost several times a whole hook call.
function(heed_import_archive name)
  find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
  add_library(archive::${name} STATIC IMPORTED GLOBAL)
  set_target_properties(archive::${name} PROPERTIES IMPORTED_LOCATION ${${name}_ARCHIVE})
endfunction()

heed_import_archive(re2)
heed_import_archive(sodium)
heed_import_archive(sqlite3)
