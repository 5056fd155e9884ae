site_name: cuweft
site_dir: build/site
theme: readthedocs
strict: true
hooks: [scripts/site_links.py]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Start: [installing.md, tutorial.md]
  - Guides: [cpp.md, python.md, ci.md, teaching.md, checking.md, profiling.md, debugging.md, troubleshooting.md]
  - Reference: [reference.md, differences.md, compiling.md, runtime.md, device-language.md, mathematics.md, ptx.md,
                hopper.md, api.md, driver.md, libraries.md, mpi.md, monitoring.md]
  - Evidence: [compatibility.md, performance.md, reliability.md, differential-testing.md]
  - Internals: [architecture.md, internals.md]
