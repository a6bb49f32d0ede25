const SECRET_PART =
  /(^|_)(KEY|APIKEY|AUTH|PAT|PASS|PASSPHRASE|CREDENTIAL|COOKIE|DSN)S?(_|\d*$)|TOKEN|SECRET|PASSW(OR)?D/i;
/** A database's address usually holds its password. */
const DATABASE_ADDRESS = /(DATABASE|DB|REDIS|MONGO\w*|POSTGRES\w*|MYSQL|AMQP)_UR[LI]$|CONNECTION_STRING/i;
/** These say where a secret is, as `SSH_AUTH_SOCK` does, and are none themselves. */
const LOCATION = /_(FILE|PATH|DIR|SOCK)$/i;

/** Whether an environment variable's name tells of a credential. */
export const isSecretName = (name: string): boolean =>
  (SECRET_PART.test(name) || DATABASE_ADDRESS.test(name)) && !LOCATION.test(name);
