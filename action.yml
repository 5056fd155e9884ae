name: Set up cuweft
description: Build and test CUDA code on an Ubuntu runner that has no GPU. Later steps find nvcc on the PATH.

inputs:
  cache:
    description: Whether to keep the built toolkit in the Actions cache, "true" or "false"
    default: "true"
  check:
    description: CUDA programs to run under `cuweft check`, with one file or pattern on each line
    default: ""
  flags:
    description: nvcc's flags for those programs
    default: ""

outputs:
  toolkit:
    description: The toolkit's folder, which is also in CUDA_HOME
    value: ${{ steps.install.outputs.toolkit }}

# Inputs reach the script through its environment, and are never part of a command.
runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" plan'
      env:
        INPUT_CACHE: ${{ inputs.cache }}
    - id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.folder }}
        key: ${{ steps.plan.outputs.key }}
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" install'
    - if: inputs.cache == 'true' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.folder }}
        key: ${{ steps.plan.outputs.key }}
    - if: inputs.check != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" check'
      env:
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_FLAGS: ${{ inputs.flags }}
