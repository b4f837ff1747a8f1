// A set of secrets that can be found in a text, in each form in which programs print them.

export const hidden = '***';

/** Forms are looked up by their first characters, so a search costs the same for any number. */
const keyLength = 4;

export class SecretTexts {
  private readonly added = new Set<string>();
  private readonly forms = new Map<string, Set<string>>();

  add(secret: string): void {
    if (this.added.has(secret)) return;
    this.added.add(secret);
    for (const form of formsOf(secret)) {
      if (form.length < keyLength) continue;
      const key = form.slice(0, keyLength);
      this.forms.set(key, (this.forms.get(key) ?? new Set<string>()).add(form));
    }
  }

  /** Secrets that overlap are hidden as one. */
  hide(text: string): string {
    if (this.forms.size === 0) return text;
    let shown = '';
    let done = 0;
    for (let start = 0; start + keyLength <= text.length; start++) {
      const forms = this.forms.get(text.slice(start, start + keyLength));
      if (!forms) continue;
      for (const form of forms) {
        const end = start + form.length;
        if (end <= done || !text.startsWith(form, start) || isInWord(text, start, form)) continue;
        if (start >= done) shown += text.slice(done, start) + hidden;
        done = end;
      }
    }
    return shown + text.slice(done);
  }
}

/** A password such as `test` or `1234` is also a part of ordinary words and numbers. */
function isInWord(text: string, start: number, form: string): boolean {
  const alike = /^[a-z]{1,7}$/.test(form) ? /[a-z]/i : /^\d{1,7}$/.test(form) ? /\d/ : undefined;
  if (!alike) return false;
  const followsEscape = text[start - 2] === '\\';
  return (
    (!followsEscape && alike.test(text.charAt(start - 1))) ||
    alike.test(text.charAt(start + form.length))
  );
}

function formsOf(secret: string): Set<string> {
  const forms = new Set([secret, secret.replaceAll("'", "''"), secret.replace(/['\\]/g, '\\$&')]);
  // An error quotes a patch, which is JSON, and a log line quotes the error.
  for (let text of [quoted(secret), goJson(secret)]) {
    for (let depth = 0; depth < 3; depth++, text = quoted(text)) forms.add(text);
  }
  const bytes = Buffer.from(secret);
  forms.add(encodeURIComponent(bytes.toString()));
  forms.add(bytes.toString('base64'));
  forms.add(Buffer.from(`${secret}\n`).toString('base64'));
  // Inside a longer encoded text, as in `user:password`, it reads in one of three ways.
  for (let skipped = 0; skipped < 3 && bytes.length >= 8; skipped++) {
    const groups = Math.floor((bytes.length - skipped) / 3);
    forms.add(bytes.subarray(skipped, skipped + groups * 3).toString('base64'));
  }
  // Helm reads a number as a float, which Go prints with an exponent.
  if (/^[1-9]\d{6,}$/.test(secret))
    forms.add(
      Number(secret)
        .toExponential()
        .replace(/\+(\d)$/, '+0$1'),
    );
  return forms;
}

function quoted(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function goJson(text: string): string {
  return quoted(text).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
}
