// Tokens that their issuer marks with a prefix. No row asks for a whole token's length, as it may be cut short.
import { isJumble, isPlaceholder } from "../random.js";
import { ENOUGH, matchAt, type Shape, WORD_START } from "./shape.js";

const PLAIN = `[A-Za-z0-9]{${ENOUGH},}`;
const HEX = `[a-f0-9]{${ENOUGH},}`;
const CAPITALS = String.raw`[A-Z0-9]{${ENOUGH},16}\b`;
const DASHED = String.raw`[\w-]{${ENOUGH},}`;
const BASE64 = String.raw`[\w+/-]{${ENOUGH},}={0,2}`;
/** A full stop after the token is not part of it. */
const DOTTED = String.raw`[\w-]{${ENOUGH},}(?:\.[\w-]+){0,4}`;

type Issuer = {
  name: string;
  /** What a token starts with, to the letter, with spaces between the choices. */
  starts: string;
  /** A pattern for the rest of the prefix. */
  more?: string;
  /** A pattern for the random part. */
  body: string;
  /** No name has this format, and a real token may have too few letters to look random. */
  unmistakable?: true;
  example: string;
};

// biome-ignore format: a row to a line, or two
const ISSUERS: readonly Issuer[] = [
  { name: "github-token", starts: "ghp_ gho_ ghu_ ghs_ ghr_", body: PLAIN, example: "ghp_{36}" },
  { name: "github-token", starts: "github_pat_", body: String.raw`\w{${ENOUGH},}`, example: "github_pat_{22}_{59}" },
  { name: "gitlab-token", starts: "glpat- gldt- glrt- glptt- glcbt-", body: DOTTED, example: "glpat-{27}.01.{9}" },
  { name: "npm-token", starts: "npm_", body: PLAIN, example: "npm_{36}" },
  { name: "pypi-token", starts: "pypi-", more: "AgE", body: DASHED, example: "pypi-AgE{70}-{80}" },
  { name: "rubygems-key", starts: "rubygems_", body: HEX, example: "rubygems_{48h}" },
  { name: "docker-token", starts: "dckr_", more: "[op]at_", body: DASHED, example: "dckr_pat_{27}" },
  { name: "anthropic-key", starts: "sk-", more: String.raw`ant-[a-z]{2,8}\d\d-`, body: DASHED,
    example: "sk-ant-api03-{40}_{52}AA" },
  { name: "openrouter-key", starts: "sk-", more: "or-v1-", body: HEX, example: "sk-or-v1-{64h}" },
  { name: "openai-key", starts: "sk-", more: "(?:proj|svcacct|admin)-", body: DASHED,
    example: "sk-proj-{74}-{80}" },
  // Many issuers have copied this prefix. The last two words start the names of SSH's key types.
  { name: "api-key", starts: "sk-", more: "(?!(?:ant|or-v1|proj|svcacct|admin|ecdsa|ssh)-)", body: DASHED,
    example: "sk-{48}" },
  { name: "groq-key", starts: "gsk_", body: PLAIN, example: "gsk_{52}" },
  { name: "xai-key", starts: "xai-", body: PLAIN, example: "xai-{80}" },
  { name: "perplexity-key", starts: "pplx-", body: PLAIN, example: "pplx-{48}" },
  { name: "huggingface-token", starts: "hf_", body: PLAIN, example: "hf_{34}" },
  { name: "replicate-token", starts: "r8_", body: PLAIN, example: "r8_{37}" },
  { name: "aws-key-id", starts: "AKIA", body: CAPITALS, unmistakable: true, example: "AKIA{16U}" },
  { name: "aws-key-id", starts: "ASIA", more: "(?=[A-Z]{16}|[A-Z]{0,15}[2-7])", body: CAPITALS, unmistakable: true,
    example: "ASIA{16U}" },
  { name: "google-key", starts: "AIza", body: DASHED, example: "AIza{35}" },
  { name: "google-token", starts: "ya29.", more: String.raw`(?:c\.)?`, body: DOTTED, example: "ya29.{60}_{90}" },
  { name: "google-client-secret", starts: "GOCSPX-", body: DASHED, example: "GOCSPX-{28}" },
  { name: "digitalocean-token", starts: "dop_v1_", body: HEX, example: "dop_v1_{64h}" },
  { name: "netlify-token", starts: "nfp_", body: PLAIN, example: "nfp_{36}" },
  { name: "supabase-key", starts: "sbp_ sb_secret_", body: DASHED, example: "sbp_{40h}" },
  { name: "vault-token", starts: "hvs.", body: DASHED, example: "hvs.{90}" },
  { name: "tailscale-key", starts: "tskey-", more: "[a-z]{3,8}-", body: DASHED, example: "tskey-auth-{17}-{33}" },
  { name: "age-key", starts: "AGE-SECRET-KEY-1", body: PLAIN, example: "AGE-SECRET-KEY-1{58U}" },
  { name: "stripe-key", starts: "sk_ rk_", more: "(?:live|test)_", body: PLAIN, example: "sk_live_{99}" },
  { name: "webhook-secret", starts: "whsec_", body: BASE64, example: "whsec_{32}" },
  { name: "shopify-token", starts: "shp", more: "(?:at|ca|pa|ss)_", body: HEX, example: "shpat_{32h}" },
  { name: "sendgrid-key", starts: "SG.", body: DOTTED, example: "SG.{22}.{43}" },
  { name: "slack-token", starts: "xox xapp", more: String.raw`(?:[a-z]|e\.xox[bp])?-(?=\d)`, body: DASHED,
    unmistakable: true, example: "xoxb-{13d}-{13d}-{24}" },
  { name: "sentry-token", starts: "sntry", more: "[su]_", body: String.raw`[\w+/=]{${ENOUGH},}`,
    example: "sntryu_{64h}" },
  { name: "grafana-token", starts: "glsa_ glc_", body: BASE64, example: "glsa_{32}_{8h}" },
  { name: "linear-key", starts: "lin_api_", body: PLAIN, example: "lin_api_{40}" },
  { name: "notion-token", starts: "ntn_", body: PLAIN, example: "ntn_{11d}{35}" },
  { name: "atlassian-token", starts: "ATATT3", body: String.raw`[\w=-]{${ENOUGH},}`, example: "ATATT3{170}={8U}" },
];

function isToken(body: string, eager: boolean, unmistakable = false): boolean {
  if (eager && /[A-Z\d]/.test(body)) return true;
  return (unmistakable || isJumble(body)) && !isPlaceholder(body);
}

function shapeOf({ name, starts, more = "", body, unmistakable, example }: Issuer): Shape {
  const choices = starts.replaceAll(".", "\\.").replaceAll(" ", "|");
  const pattern = new RegExp(`${WORD_START}(?:${choices})${more}(${body})`, "y");
  return {
    name,
    anchors: starts.toLowerCase().split(" "),
    examples: [`Use «${example}».`],
    find(text, at, eager) {
      const random = matchAt(pattern, text, at)?.[1];
      if (random === undefined) return undefined;
      const end = pattern.lastIndex;
      return { secrets: isToken(random, eager, unmistakable) ? [{ start: at, end }] : [], read: end };
    },
  };
}

/** A header, the claims, and a signature; or five parts, if it is encrypted. Other base64 of JSON has no dots. */
const JWT = new RegExp(String.raw`${WORD_START}eyJ[\w-]{8,}((?:\.\.?[\w-]{${ENOUGH},}(?:\.[\w-]+){0,3})?)`, "y");

/** The address is left, since it says what the secret at its end is for. */
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|triggers)\/\w{1,20}\/\w{1,20}|\/api\/webhooks\/\d{15,22})\/([\w-]{12,})/y;

export const TOKENS: readonly Shape[] = [
  ...ISSUERS.map(shapeOf),
  {
    name: "jwt",
    anchors: ["eyj"],
    examples: ["id «eyJ{33}.eyJ{80}.{43}».", "expected '«eyJ{33}.eyJ{12}»…'", "«eyJ{40}..{16}.{90}.{22}»"],
    find(text, at, eager) {
      const signed = matchAt(JWT, text, at)?.[1];
      if (signed === undefined) return undefined;
      const end = JWT.lastIndex;
      return { secrets: isToken(signed, eager) ? [{ start: at, end }] : [], read: end };
    },
  },
  {
    name: "webhook-secret",
    anchors: ["hooks.slack.com/", "/api/webhooks/"],
    examples: ["https://hooks.slack.com/services/T{8U}/B{8U}/«{24}»", "https://discord.com/api/webhooks/{18d}/«{68}»"],
    find(text, at, eager) {
      const secret = matchAt(WEBHOOK, text, at)?.[1];
      if (secret === undefined) return undefined;
      const end = WEBHOOK.lastIndex;
      return { secrets: isToken(secret, eager) ? [{ start: end - secret.length, end }] : [], read: end };
    },
  },
];
