// Tells what a generator made from what a person typed.

const SHORTEST = 16;
/** The start of a long value says enough about it. */
const SAMPLE = 256;

/** Each letter, and then the letters that commonly follow it in an English word or in a name made of such words. */
const FOLLOWERS = `abcdfgiklmnprstuvwxy baeijlorsuy cacehiklortuy dadeilorsuy eabcdefgilmnpqrstvwxy faefilortu
  gaeghilnorsu haeiortu iabcdefglmnoprstvxz jaeosu kaeis ladeilostuy mabeimopsuy nacdefgiklnostuvy
  oabcdfgiklmnoprstuvwx paehiloprstu qlu racdegikmnorstuvy sacehiklopstuwy tacehiloprstuy uabcdefgilmnprst vaeio
  waehinors xaceipt yeimnopst zaeio`;
const USUAL_PAIRS = new Set(FOLLOWERS.split(/\s+/).flatMap((row) => [...row.slice(1)].map((next) => row[0] + next)));

/** These may hold a random part, but are made to be shown. */
const PUBLIC_FORMS = [
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, // A UUID.
  /^sha\d+[-:]/, // A hash that says that it is one.
  /^[a-z][a-z\d+.-]*:\/\/|^arn:/i, // An address.
  /^([\w.+-]+@)?([a-z\d-]+\.)+[a-z]{2,12}(:\d+)?(\/|$)/, // A host, a mailbox or a file's name.
  /^(\.{1,2}|~)[/\\]|^[A-Za-z]:[/\\]|^(\/[a-z.]{3,}\/|\/Users\/)/, // A path.
];

const isDigit = (character: string): boolean => character <= "9";
const isLower = (character: string): boolean => character >= "a";

function isOddPair(first: string, second: string): boolean {
  if (isDigit(first) || isDigit(second)) return isDigit(first) !== isDigit(second);
  return (isLower(first) && !isLower(second)) || !USUAL_PAIRS.has((first + second).toLowerCase());
}

/** Whether it was typed to fill a space, as `xxxxxxxx`, `abcdef123456` and `deadbeefdeadbeef` are. */
function isFiller(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  const seen = new Set<string>();
  let foreseen = 0;
  for (let at = 1; at < sample.length; at++) {
    const step = sample.charCodeAt(at) - sample.charCodeAt(at - 1);
    const four = sample.slice(Math.max(0, at - 3), at + 1);
    if (step === 0 || step === 1 || seen.has(four)) foreseen++;
    seen.add(four);
  }
  return foreseen > sample.length * 0.55;
}

/** Names such as `k8s-ec2-v2` and `X509_V_OK` are no words either, but have short parts and keep to one case. */
const isAbbreviated = (value: string): boolean =>
  /^([a-z\d_.:/-]+|[A-Z\d_.:/-]+)$/.test(value) && !/[a-z\d]{10}/i.test(value);

/** Whether its letters and digits make no words, however short it is. */
export function isJumble(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  if (isAbbreviated(sample)) return false;
  let pairs = 0;
  let odd = 0;
  for (const run of sample.match(/[A-Za-z\d]+/g) ?? []) {
    // Hexadecimal has so few letters that chance often puts them in usual pairs.
    const isHex = run.length >= 12 && /^[\da-f]+$/i.test(run) && /\d/.test(run) && /\D/.test(run);
    for (let at = 1; at < run.length; at++, pairs++) if (isHex || isOddPair(run.charAt(at - 1), run.charAt(at))) odd++;
  }
  return pairs > sample.length * 0.15 && odd >= pairs * 0.35 && !isFiller(sample);
}

/** Whether a value is long and random enough to be taken for a secret with nothing else to go by. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  if (sample.length < SHORTEST || /[^!-~]/.test(sample)) return false;
  return isJumble(sample) && !PUBLIC_FORMS.some((form) => form.test(sample));
}

/** What stands for a value that is kept elsewhere, or was taken out. */
const STAND_INS = [
  /[$#%]\{[\w .:-]{2}|\{\{[\w .]|\$\([a-zA-Z_]{2}|<%[= ]|\{([a-z_.]{3,}|[A-Z_]{3,}|\d+\w?)\}/, // A template's slot.
  /^(\$([A-Z_][A-Z\d_]*|[a-z_][a-z\d_]*|[a-z]+([A-Z][a-z]+)+|env:\w+)|%\w+%|%(\(\w+\))?[sv]|__\w+__)$/, // A variable.
  /^(<.*>|\[.*\]|\{.*\})$|\[secret:|\[redacted\]/,
  /example|placeholder|redacted|x{7}|\*{3}|^[x*.•…_-]+$/i,
  /^(your|Your|YOUR)|[_-](here|HERE)$/,
];
/** The words of which documentation and local setups make their passwords. */
const STOCK_WORDS = new RegExp(
  `password passwd passphrase pass pwd pw secret token api key auth access bearer username user name login credentials
  my the some super top new old not real very strong secure change replace insert me this it here goes value string
  testing test dummy fake mock sample demo development dev local default invalid valid wrong foo bar baz abc xyz
  admin root guest app database db postgresql postgres mysql mariadb mongodb mongo redis rabbitmq minio oauth basic`
    .split(/\s+/)
    .sort((a, b) => b.length - a.length)
    .join("|"),
  "gi",
);

/** Whether it only holds a secret's place: a reference, a mask, filler, or a stock phrase such as `changeme`. */
export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  if (STAND_INS.some((form) => form.test(sample)) || isFiller(sample)) return true;
  const rest = sample.replace(STOCK_WORDS, "");
  return rest !== sample && /^x?\d{0,4}$/.test(rest.replace(/[_.-]/g, ""));
}
