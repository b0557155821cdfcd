import os

import pytest

from credentials.s3 import S3Server


@pytest.fixture(autouse=True, scope="module")
def no_aws_account():
    """boto3 finds no credentials on this machine, and asks no metadata service for any."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        yield


@pytest.fixture(scope="module")
def s3(tmp_path_factory, authority, no_aws_account):
    server = S3Server(tmp_path_factory.mktemp("s3"), authority)
    try:
        server.wait_until_ready()
        yield server
    finally:
        server.close()
