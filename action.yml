name: Set up cuweft
description: Build and test CUDA code on an Ubuntu runner that has no GPU. Later steps find nvcc on the PATH.

inputs:
  wheel:
    description: The file or address of a wheel to install, in the place of the one that was released with this action
    default: ""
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
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" install'
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - if: inputs.check != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" check'
      env:
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_FLAGS: ${{ inputs.flags }}
