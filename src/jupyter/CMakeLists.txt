configure_file(cuweft.py ${CUWEFT_PRIVATE_DIR}/python/cuweft.py COPYONLY)
