name: opaque-lsp
description: Installs opaque-lsp from this repository, and annotates the lines that it reports.

inputs:
  args:
    description: The command and its flags, on one line or several. Quotes keep a space in one argument.
    default: check --deny-next --all-targets
  working-directory:
    description: The folder of the package or workspace.
    default: .

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/hash-sources"'
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/opaque-lsp
        key: opaque-lsp-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/install"'
    # Before the check, since a job that fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/opaque-lsp
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/run"'
