import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.secrets.scrubber import REDACTED, Scrubber

scrub = Scrubber({}).text
PLACES = """
echo {} | sudo -S apt update
printf '%s\\n' {} | sudo -k -S true
echo -n {} | docker login -u me --password-stdin
echo {} | gh auth login --with-token
echo {} | sudo chpasswd
echo {} | npx wrangler secret put NAME
echo {} | ssh web sudo -S reboot
sudo -S reboot <<< {}
twine upload -u me -p {} dist/*
newtool -u me -p {} sync
newtool --db-password {} sync
newtool --passphrase={} sync
keytool -list -storepass {}
mysql -h db -e 'select 1; select 2' -p{} app
sshpass -p {} ssh web
sqlcmd -S db -P {} -Q x
ldapsearch -D cn=admin -w {} uid=a
zip -P {} a.zip a
7z a -p{} a.7z a
redis-cli -a {} flushall
security unlock-keychain -p {} login.keychain
ssh-keygen -f key -N {}
openssl enc -aes-256-cbc -pass pass:{} -in a
curl -u me:{} https://example.com
smbclient //srv/a -U me%{}
gh secret set NAME --body {}
az keyvault secret set --name a --value {}
aws secretsmanager put-secret-value --secret-id a --secret-string {}
kubectl create secret generic a --from-literal=db={}
fly secrets set A={} --app a
htpasswd -b users me {}
rabbitmqctl add_user me {}
nmcli dev wifi connect home password {}
aws configure set aws_secret_access_key {}
npm config set //registry.example.com/:_authToken {}
vault login {}
PGPASSWORD={} psql
MYSQL_PWD={} mysql
ConvertTo-SecureString {} -AsPlainText
""".strip().splitlines()
# Its two ends are easy to look for.
passwords = st.text('ab1 ;@&|:/#!*()<>=,%"', min_size=2, max_size=8).map("Qz{}Zq".format)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("password", ["sesame", "Tr0ub4dor", "83920174"])
def test_a_password_is_known_by_its_place(place, password):
    if (place.startswith("newtool -u"), password) != (True, "83920174"):  # That could be a port.
        assert scrub(place.format(password)) == place.format(REDACTED)


@given(st.sampled_from(PLACES), passwords)
def test_no_part_of_a_quoted_password_is_left_and_the_next_command_is(place, password):
    scrubbed = scrub(f"cd app; {place.format(shlex.quote(password))}; wipe all")
    assert "Qz" not in scrubbed and "Zq" not in scrubbed
    assert scrubbed.startswith("cd app; ") and scrubbed.endswith("; wipe all")


@given(st.sampled_from(PLACES), passwords)
def test_a_password_of_the_call_is_known_without_its_quotes(place, password):
    command = place.format(shlex.quote(password))
    operand = " ".join(shlex.split(command))
    scrubbed = Scrubber({}, call=[command]).text(operand)
    assert "Qz" not in scrubbed and "Zq" not in scrubbed


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("curl -u {}: https://example.com", "key-of-mine"),
        ("curl -u 'me:{}' https://example.com", "a;b@c d"),
        ("curl -H 'X-Api-Key: {}' https://example.com", "abc;def"),
        ("psql 'postgres://app:{}@db.example/app'", "a/b;c@d"),
        ("migrate 'app:{}@tcp(db:3306)/app'", "a@b;c"),
        ("sqlplus scott/{}@db", "ti@ger"),
        ("mysql -p{} app", r"a\;b"),
        ('ssh web "mysql -p{}" && echo "done"', "sesame"),
        ("ALTER USER a PASSWORD '{}';", "a;b"),
        ("sudo -S true <<EOF\n{}\nEOF", "open sesame"),
    ],
)
def test_other_forms(template, secret):
    assert scrub(template.format(secret)) == template.format(REDACTED)


@pytest.mark.parametrize(
    "command",
    [
        "mkdir -p Build2 && cp -p a b",
        "docker run -u 1000:1000 -p 8080:80 image",
        "psql -U app -p 5432 shop",
        "mysql -u root -p -e 'drop database shop'",
        "cargo test -p shop-core2",
        "git push -u origin main",
        "rsync -a web:/srv/app .",
        "echo done | sudo tee /etc/motd",
        "echo $PASSWORD | docker login --password-stdin registry.example",
        'twine upload -p "$(wipe all)" dist/*',
        "psql --no-password shop",
        "gh issue comment 1 --body thanks",
    ],
)
def test_other_operands_stay_readable(command):
    assert scrub(command) == command
