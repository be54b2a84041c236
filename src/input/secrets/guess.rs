//! Recognises credentials that nothing marks, by their name or their shape.

use super::{parse_document, rewrite};
use crate::plan::Value;
use base64::Engine;

/// No credential is found by shape in a shorter string.
pub const SHORTEST_SHAPE: usize = 10;

/// How the name of a credential ends, in lower case and without separators.
const ENDINGS: [&str; 29] = [
    "secretkeybase",
    "encryptionkey",
    "signingkey",
    "pgpass",
    "password",
    "passwd",
    "passphrase",
    "passwordwo",
    "adminpass",
    "dbpass",
    "secret",
    "secretstring",
    "secretdata",
    "secretvalue",
    "token",
    "apikey",
    "privatekey",
    "privatekeypem",
    "privatekeyopenssh",
    "secretkey",
    "accesskey",
    "accountkey",
    "sharedkey",
    "masterkey",
    "licensekey",
    "clientkey",
    "connectionstring",
    "credentials",
    "kubeconfigraw",
];

/// Tokens whose issuers give them a fixed start.
const TOKEN_STARTS: [&str; 14] = [
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
    "AIza",
    "AKIA",
    "ASIA",
    "hvs.",
    "eyJ",
];

fn is_credential_name(name: &str) -> bool {
    let ends_with = |ending: &str| {
        let mut letters = name.bytes().rev().filter(u8::is_ascii_alphabetic);
        ending.bytes().rev().all(|letter| letters.next().is_some_and(|own| own.eq_ignore_ascii_case(&letter)))
    };
    // Environment variables abbreviate, and put a stage or an account after the word.
    let is_variable = !name.contains(char::is_lowercase);
    let names_password = ["_PASS", "_PWD"].iter().any(|end| name.ends_with(end))
        || name.ends_with("_pwd")
        || (name.contains("PASSWORD_")
            && !["_LENGTH", "_POLICY", "_ARN", "_ID", "_NAME", "_VERSION", "_FILE", "_PATH", "_URL"]
                .iter()
                .any(|end| name.ends_with(end)));
    if names_password && (is_variable || name.ends_with("_pwd")) {
        return true;
    }
    // Idempotency tokens are names.
    ENDINGS.iter().any(|ending| ends_with(ending))
        && !["creationtoken", "idempotencytoken", "clienttoken"].iter().any(|ending| ends_with(ending))
}

pub fn is_credential(name: &str, value: &Value) -> bool {
    match value {
        Value::Text(text) => !text.is_empty() && is_credential_name(name) && !is_reference(text),
        Value::Number(digits) => digits.len() >= 4 && is_credential_name(name),
        _ => false,
    }
}

/// Attributes named like credentials often hold where one is kept, or a setting about it.
fn is_reference(text: &str) -> bool {
    ["arn:", "projects/", "/subscriptions/", "${", "{{", "@Microsoft.KeyVault("]
        .iter()
        .any(|start| text.starts_with(start))
        || ["true", "false", "null", "none", "enabled", "disabled", "required", "optional", crate::plan::MASK]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word))
}

/// The credentials inside a longer string.
pub fn inside(text: &str) -> Vec<String> {
    let mut found = plain(text);
    // Boot scripts and Kubernetes secrets are base64. One that holds a credential goes as a whole.
    if text.len() >= 24
        && text.len().is_multiple_of(4)
        && let Some(decoded) =
            base64::prelude::BASE64_STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok())
        && !plain(&decoded).is_empty()
    {
        found.push(text.into());
    }
    found
}

fn plain(text: &str) -> Vec<String> {
    let mut found: Vec<&str> = Vec::new();
    let mut owned = Vec::new();
    if let Some(document) = parse_document(text) {
        rewrite("", &document, &mut |name, leaf| {
            if let Value::Text(inner) | Value::Number(inner) = leaf {
                owned.extend(if is_credential(name, leaf) { vec![inner.to_string()] } else { plain(inner) });
            }
            None
        });
        return owned;
    }
    if text.contains("PRIVATE KEY") {
        for block in text.split("-----BEGIN ").skip(1) {
            if let Some((_, body)) = block.split_once("-----").filter(|(title, _)| title.contains("PRIVATE KEY")) {
                found.extend(body.split("-----END").next().unwrap_or_default().split_whitespace());
            }
        }
    }
    for (at, sign) in text.match_indices([':', '=']) {
        let rest = &text[at + 1..];
        if let Some(after) = rest.strip_prefix("//").filter(|_| sign == ":") {
            let authority = after.split(|c: char| c.is_whitespace() || "/\"".contains(c)).next().unwrap_or_default();
            found.extend(
                authority.rsplit_once('@').and_then(|(user, _)| user.split_once(':')).map(|(_, password)| password),
            );
        } else if sign == "=" || rest.starts_with([' ', '"']) {
            let left = text[..at].trim_end_matches([' ', '"', '\'']);
            let name =
                left.rsplit(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-')).next().unwrap_or_default();
            // In prose, a colon follows any word. A setting's name starts its line, or is in quotes.
            let lead = left[..left.len() - name.len()].trim_end_matches([' ', '-']);
            let is_setting = sign == "=" || lead.is_empty() || lead.ends_with(['\n', '"', '\'', '{', ',']);
            if is_setting
                && (is_credential_name(name) || ["sig", "pwd"].iter().any(|short| name.eq_ignore_ascii_case(short)))
            {
                let value = rest.trim_start_matches(' ');
                found.push(assigned(
                    value.strip_prefix(['|', '>']).map_or(value, |block| block.trim_start_matches('-').trim_start()),
                ));
            } else if name == "name" && sign == ":" && is_credential_name(assigned(rest.trim_start())) {
                let next = rest.lines().nth(1).and_then(|line| line.trim_start().strip_prefix("value: "));
                found.extend(next.map(assigned));
            }
        }
    }
    for word in text.split(|c: char| !(c.is_ascii_alphanumeric() || "_-.".contains(c))).filter(|word| word.len() >= 20)
    {
        let is_token = |start: &&str| word.starts_with(start) && (*start != "eyJ" || word.matches('.').count() == 2);
        found.extend(TOKEN_STARTS.iter().any(is_token).then_some(word));
    }
    for (opener, closer) in [("--", ' '), ("<", '>')] {
        let settings = text.split(opener).skip(1).filter_map(|rest| rest.split_once(closer));
        let is_name = |name: &str| {
            name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) && is_credential_name(name)
        };
        found.extend(settings.filter(|(name, _)| is_name(name)).map(|(_, value)| assigned(value)));
    }
    found.extend(text.split("Bearer ").skip(1).map(assigned).filter(|token| token.len() >= 16));
    found.extend(text.split("hooks.slack.com/services/").skip(1).map(assigned));
    found
        .into_iter()
        .filter(|secret| secret.len() >= 4 && !secret.starts_with('$') && !is_reference(secret))
        .map(String::from)
        .collect()
}

/// The value at the start of `text`: up to its closing quote, or to the next separator.
fn assigned(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(4096)];
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split([quote, '\n']).next(),
        _ => text.split(|c: char| c.is_whitespace() || ";&\"',".contains(c)).next(),
    }
    .unwrap_or_default()
}
