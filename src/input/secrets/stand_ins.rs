//! Makes the stand-ins of what was masked, as [`Masks`] describes them.

use super::copies::SHORTEST_WHOLE;
use super::numbers::Numbers;
use crate::catalog::conventions;
use crate::plan::pseudonym::{disguised, is_telling, words_in};
use crate::plan::{Address, Masks, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A longer secret that shares nothing with the rest of the plan is no name or keyword.
const LONGEST_PLAIN: usize = 64;
/// A longer one is a key or a document, and no connection string.
const LONGEST_WITH_HOST: usize = 1024;

/// What masking has taken out of a plan.
#[derive(Default)]
pub struct Taken {
    /// Each masked value with its original.
    pub values: Vec<(Value, Value)>,
    /// Each masked key of a map with its original.
    pub keys: FxHashMap<Text, Text>,
    pub addresses: FxHashMap<Address, Address>,
    /// The secrets that unmarked values have copies of, and those values.
    pub copied: FxHashSet<Text>,
}

/// The words of the secrets, in lower case, less those that turn out to be public.
pub struct SecretWords(FxHashSet<String>);

impl SecretWords {
    pub fn of(taken: &Taken) -> Self {
        let mut words = FxHashSet::default();
        let mut names = Vec::new();
        let mut add = |text: &Text| {
            for (start, word) in words_in(text).filter(|(_, word)| is_telling(word)) {
                if is_followed_as_a_name(&text[start + word.len()..]) {
                    names.push(word.to_lowercase());
                }
                words.insert(word.to_lowercase());
            }
        };
        for (_, original) in &taken.values {
            each_text(original, &taken.copied, &mut add);
        }
        taken.keys.values().for_each(&mut add);
        for name in names.iter().map(String::as_str).chain(conventions().words.keywords.iter()) {
            words.remove(name);
        }
        Self(words)
    }

    /// Notes that the plan has the words of `text` outside any secret.
    pub fn publish(&mut self, text: &str) {
        const UUID_LENGTH: usize = 36;
        if self.0.is_empty() {
            return;
        }
        if text.len() == UUID_LENGTH {
            self.0.remove(&text.replace('-', "").to_lowercase());
        }
        for (_, word) in words_in(text).filter(|(_, word)| is_telling(word)) {
            if word.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
                self.0.remove(&word.to_lowercase());
            } else {
                self.0.remove(word);
            }
        }
    }

    fn has(&self, word: &str) -> bool {
        self.0.contains(&word.to_lowercase())
    }

    fn disguise(&self, text: &str) -> Text {
        disguised(text, |word| self.has(word)).into()
    }
}

/// Long base64, perhaps in PEM's lines. Its words are random, and mean nothing to a rule.
fn is_key_material(text: &str) -> bool {
    let is_armour = |line: &str| line.starts_with("-----") && line.ends_with("-----");
    let is_base64 = |line: &str| {
        let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=');
        line.bytes().all(is_digit)
    };
    // A list of names, one to a line, can have the same characters.
    text.len() > LONGEST_WITH_HOST && text.contains('+') && text.lines().all(|line| is_armour(line) || is_base64(line))
}

/// Whether what came before `rest` is a key in a JSON document.
fn is_followed_as_a_name(rest: &str) -> bool {
    rest.strip_prefix('"').is_some_and(|rest| rest.trim_start_matches(' ').starts_with(':'))
}

pub fn is_attribute_name(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

/// Visits the strings in a value that can get a stand-in, and those keys that can be data.
fn each_text(value: &Value, copied: &FxHashSet<Text>, visit: &mut dyn FnMut(&Text)) {
    if let Value::Text(text) = value
        && (!is_key_material(text) || copied.contains(text))
    {
        visit(text);
    }
    for item in value.items() {
        each_text(item, copied, visit);
    }
    for (key, item) in value.entries() {
        if !is_attribute_name(key) {
            visit(key);
        }
        each_text(item, copied, visit);
    }
}

/// `secrets` are the texts whose copies were masked.
pub fn masks(taken: Taken, words: &SecretWords, secrets: &FxHashSet<Text>, numbers: Numbers) -> Masks {
    let mut maker = Maker { words, copied: &taken.copied, numbers, masks: Masks::default() };
    for (shown, original) in &taken.values {
        let visible = if let Value::Masked(text, _) = shown { text } else { "" };
        let stand_in = maker.value(original, shown, visible);
        if stand_in != *shown {
            maker.masks.values.insert(shown.clone(), stand_in);
        }
    }
    for (shown, original) in &taken.keys {
        let stand_in = maker.text(original, shown);
        maker.masks.keys.insert(shown.clone(), stand_in);
    }
    // A text can have a secret's words outside the secret too.
    for secret in secrets.intersection(&taken.copied) {
        maker.text(secret, "");
    }
    Masks { addresses: taken.addresses, ..maker.masks }
}

struct Maker<'a> {
    words: &'a SecretWords,
    copied: &'a FxHashSet<Text>,
    numbers: Numbers,
    masks: Masks,
}

impl Maker<'_> {
    /// What has no stand-in stays `masked`. `visible` is what the plan shows of it.
    fn value(&mut self, original: &Value, masked: &Value, visible: &str) -> Value {
        match original {
            Value::Text(text) if self.can_matter(text) => Value::Text(self.text(text, visible)),
            Value::Number(digits) if self.copied.contains(digits) => Value::Number(self.text(digits, "")),
            Value::List(items) => Value::List(items.iter().map(|item| self.inner(item)).collect()),
            Value::Map(entries) => {
                let entry = |(key, item): &(Text, Value)| {
                    let key = if is_attribute_name(key) { key.clone() } else { self.text(key, "") };
                    (key, self.inner(item))
                };
                Value::map(entries.iter().map(entry).collect())
            }
            _ => masked.clone(),
        }
    }

    /// A part of a marked list or map. One without a stand-in is masked by a number of its own.
    fn inner(&mut self, original: &Value) -> Value {
        match original {
            Value::Null | Value::Bool(_) | Value::Unknown | Value::Secret(_) => original.clone(),
            _ if original.is_empty() => original.clone(),
            _ => {
                let masked = Value::Secret(self.numbers.of(original));
                self.value(original, &masked, "")
            }
        }
    }

    /// Most passwords and keys have nothing in common with the rest of a plan, so nothing at all is kept of them.
    fn can_matter(&self, text: &Text) -> bool {
        // A made-up number would compare as larger or smaller by chance.
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
        let is_name = text.len() <= LONGEST_PLAIN && text.chars().all(|c| c.is_alphanumeric() || "-_./:@".contains(c));
        let is_plain = text.len() < SHORTEST_WHOLE || (is_name && !is_number);
        let has_public_word = || words_in(text).any(|(_, word)| is_telling(word) && !self.words.has(word));
        // A connection string names a host, which may be another stack's.
        let has_host =
            text.len() <= LONGEST_WITH_HOST && (text.contains("://") || text.matches(['.', ':']).count() > 1);
        is_plain || has_host || self.copied.contains(text) || (!is_key_material(text) && has_public_word())
    }

    fn text(&mut self, original: &str, visible: &str) -> Text {
        let stand_in = self.words.disguise(original);
        let visible = FxHashSet::from_iter(words_in(visible).map(|(_, word)| word));
        let hidden = words_in(&stand_in).filter(|(_, word)| !visible.contains(word));
        self.masks.hidden_words.extend(hidden.map(|(_, word)| word.to_lowercase()));
        let made_up = words_in(&stand_in).zip(words_in(original)).filter(|((_, new), (_, old))| new != old);
        self.masks.pseudonyms.extend(made_up.map(|((_, word), _)| word.to_lowercase()));
        stand_in
    }
}
