// Sprig's hashes and ciphers, and its functions that depend on chance, whose results are unknown.
import { createDecipheriv, createHash, createPrivateKey, X509Certificate } from 'node:crypto';
import { spend } from '../budget';
import type { Call } from '../context/call';
import { TemplateError } from '../faults';
import { fromBytes, toBytes } from '../go/bytes';
import { Struct } from '../values';
import { computes, keepingText, type Functions, type TemplateFunction } from './definition';
import { badBase64Offset } from './encodings';

const digest = (algorithm: string) =>
  keepingText(
    computes('text:string -> string', `Gives the ${algorithm} hash, in hexadecimal.`, (text) => {
      spend(20);
      return createHash(algorithm).update(toBytes(text)).digest('hex');
    }),
  );

function random(signature: string, description: string): TemplateFunction {
  const definition = computes(signature as '-> any', description, (...args) => {
    const call = args.at(-1) as Call;
    const mayBeEmpty = call.values.some((value) => value === '' || value === 0n);
    const reason = `\`${call.name}\` gives another result on every run`;
    return call.unknown(reason, mayBeEmpty ? 'external' : 'random-text');
  });
  return definition.result === 'int' ? definition : keepingText(definition);
}

const certificateParameters = 'name:string addresses:list hosts:list days:int';

export const cryptoFunctions: Functions = {
  sha1sum: digest('SHA1'),
  sha256sum: digest('SHA256'),
  sha512sum: digest('SHA512'),
  adler32sum: computes(
    'text:string -> string',
    'Gives the Adler-32 checksum, in decimal.',
    (text) => {
      let [low, high] = [1, 0];
      for (const byte of toBytes(text)) {
        low = (low + byte) % 65521;
        high = (high + low) % 65521;
      }
      return String(high * 65536 + low);
    },
  ),
  decryptAES: computes(
    'password:string text:string -> string',
    'Decrypts what `encryptAES` made.',
    decrypt,
  ),
  buildCustomCert: computes(
    'certificate:string key:string -> certificate',
    'Makes a certificate, with `.Cert` and `.Key`, from two PEM texts in Base64.',
    (certificate, key) => {
      const [Cert, Key] = [decodeBase64(certificate).toString(), decodeBase64(key).toString()];
      try {
        new X509Certificate(Cert);
        createPrivateKey(Key);
      } catch {
        throw new TemplateError('it needs a certificate and a private key in PEM');
      }
      return new Struct('sprig.certificate', { Cert, Key });
    },
  ),
  derivePassword: computes(
    'counter:any type:string password:string user:string site:string -> string',
    "Derives a site's password from a master password.",
    (...args) => args[5].unknown('`derivePassword` is slow and gives a secret'),
  ),
  encryptAES: random(
    'password:string text:string -> string',
    'Encrypts with AES-256 in CBC mode, and encodes in Base64.',
  ),
  bcrypt: random('text:string -> string', 'Gives a salted bcrypt hash.'),
  htpasswd: random(
    'user:string password:string -> string',
    'Gives a line for an htpasswd file, with a bcrypt hash.',
  ),
  genPrivateKey: random(
    'type:string -> string',
    'Makes a private key in PEM: `rsa`, `dsa`, `ecdsa` or `ed25519`.',
  ),
  genCA: random(
    'name:string days:int -> certificate',
    'Makes a certificate authority, with `.Cert` and `.Key`.',
  ),
  genCAWithKey: random(
    'name:string days:int key:string -> certificate',
    'Makes a certificate authority from a private key.',
  ),
  genSelfSignedCert: random(
    `${certificateParameters} -> certificate`,
    'Makes a self-signed certificate.',
  ),
  genSelfSignedCertWithKey: random(
    `${certificateParameters} key:string -> certificate`,
    'Makes a self-signed certificate from a private key.',
  ),
  genSignedCert: random(
    `${certificateParameters} authority:any -> certificate`,
    'Makes a certificate that an authority signs.',
  ),
  genSignedCertWithKey: random(
    `${certificateParameters} authority:any key:string -> certificate`,
    'Makes a certificate that an authority signs, from a private key.',
  ),
  randAlpha: random('length:int -> string', 'Gives random letters.'),
  randAlphaNum: random('length:int -> string', 'Gives random letters and digits.'),
  randAscii: random('length:int -> string', 'Gives random printable ASCII characters.'),
  randNumeric: random('length:int -> string', 'Gives random digits.'),
  randBytes: random('length:int -> string', 'Gives random bytes in Base64.'),
  randInt: random(
    'least:int bound:int -> int',
    'Gives a random integer from LEAST up to, but without, BOUND.',
  ),
  shuffle: random('text:string -> string', 'Puts the characters in a random order.'),
  uuidv4: random('-> string', 'Gives a random UUID.'),
};

function decodeBase64(text: string): Buffer {
  if (badBase64Offset(text) !== undefined) throw new TemplateError('the text is not Base64');
  return Buffer.from(text, 'base64');
}

function decrypt(password: string, text: string): string {
  if (text === '') return '';
  const bytes = decodeBase64(text);
  if (bytes.length < 32 || bytes.length % 16 !== 0)
    throw new TemplateError('the text is not what `encryptAES` makes');
  const key = Buffer.concat([toBytes(password)], 32);
  const decipher = createDecipheriv('aes-256-cbc', key, bytes.subarray(0, 16));
  const plain = decipher.setAutoPadding(false).update(bytes.subarray(16));
  const length = plain.length - (plain.at(-1) ?? 0);
  if (length < 0) throw new TemplateError('the password is wrong');
  return fromBytes(plain.subarray(0, length));
}
