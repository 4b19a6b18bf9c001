import pytest

from ultimatethinking.prose.shell_secrets import known_values, redact_shell

VALUE = "hunter2" + "Zq9"


@pytest.mark.parametrize(
    "form",
    [
        "PGPASSWORD={} psql",
        "export DEPLOY_TOKEN='{}'; make",
        "STRIPE_KEY={}",
        '{{"client_secret": "{}", "n": 1}}',
        '{{\\"apiKey\\":\\"{}\\"}}',
        "db_pass: {}",
        "login --password {} -v",
        "aws configure set aws_secret_access_key {}",
        "curl -H 'Authorization: Token {}' host",
        "curl -H 'X-Api-Key: {}' host",
        "Set-Cookie: id={}; Path=/",
        "curl -s -u admin:{} host",
        "mysql -u root -p{} db",
        "docker login -u me -p {}",
        "git clone https://me:{}@host/r.git",
        "echo {} | docker login --password-stdin",
        "echo -n '{}' | helm registry login r.test -u me --password-stdin",
        "printf '%s\\n' \"{}\" | gh auth login --with-token",
        "echo {} | sudo -S make install",
        "echo {} | gh secret set DEPLOY",
        "docker login -u me --password-stdin <<< {}",
        "docker login -u me --password-stdin <<EOF\n{}\nEOF",
        "gh secret set API_TOKEN --body {}",
        "gh secret set DEPLOY -R me/r -b '{}'",
        "az keyvault secret set --name db --value {}",
        "aws ssm put-parameter --name /db/password --type SecureString --value {}",
        "aws secretsmanager create-secret --name db --secret-string {}",
        "<password>{}</password>",
        '<wsse:Password Type="text">{}</wsse:Password>',
        "<apiKey>\n  <![CDATA[{}]]>\n</apiKey>",
        "<key>Password</key>\n<string>{}</string>",
        '<add key="ApiKey" value="{}"/>',
        "- name: DB_PASSWORD\n  value: {}",
        '{{"name": "API_TOKEN", "value": "{}"}}',
        "AAAA{}\nBB==\n-----END PRIVATE" + " KEY-----",
    ],
)
def test_a_value_that_is_named_as_a_credential_is_replaced(form):
    redacted = redact_shell(form.format(VALUE))
    assert VALUE not in redacted and "[redacted]" in redacted
    assert redact_shell(redacted) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "12 passed, 1 failed in 0.3s",
        "tests/test_token.py::test_password PASSED [ 50%]",
        "--- PASS: TestToken (0.00s)",
        "max_tokens=500 token_count: 7 sort_key=name",
        "mkdir -p build && pytest -p no:cacheprovider",
        "if token == expected:",
        "password authentication failed",
        "echo hello | docker run -i app",
        "echo start; cat key.txt | docker login --password-stdin",
        'echo "$TOKEN" | docker login --password-stdin',
        "gh pr create --title Fix --body 'Renew the token'",
        "usage: login <user> <password> [options]",
        "<label>Password</label><b>required</b>",
    ],
)
def test_ordinary_output_is_kept(text):
    assert redact_shell(text) == text


def test_a_value_from_the_command_or_the_environment_is_replaced_where_it_has_no_name():
    known = known_values(
        f"API_TOKEN={VALUE} ./show", {"MY_SECRET": "s3cr3t-value", "HOME": "/home/me"}
    )
    assert redact_shell(f"{VALUE} s3cr3t-value /home/me", known) == "[redacted] [redacted] /home/me"


def test_a_password_from_a_url_is_known_unless_it_is_a_common_word():
    assert known_values(f"psql postgres://app:{VALUE}@db/x", {}) == {VALUE}
    assert known_values("psql postgres://app:postgres@db/x", {}) == set()
