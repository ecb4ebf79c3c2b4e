# Sourced by the steps that build wheels.
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

# install_for WHEEL_PLATFORM FOLDER [REQUIREMENT]...: with what the tests need, for Python 3.12.
# The host unpacks them, since an emulator takes minutes.
install_for() {
    [ -d "$2/scipy" ] || pip install --platform "$1" --python-version 3.12 --only-binary :all: \
        --target "$2" --upgrade --no-compile numpy scipy pytest threadpoolctl "${@:3}"
}
