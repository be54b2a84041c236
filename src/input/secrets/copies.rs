//! Masks the copies of known secrets that a plan holds in other attributes, longer strings, keys and messages.

use super::finder::{Finder, Search};
use super::numbers::Numbers;
use super::rewrite::{each_value, rewrite};
use super::sieve::Sieve;
use super::spellings::spellings;
use super::stand_ins::{self, SecretWords, Taken, is_attribute_name};
use crate::catalog::conventions;
use crate::plan::{Address, MASK, Masks, Plan, Step, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A shorter secret is not masked where another object has an equal value.
pub const SHORTEST_WHOLE: usize = 4;
/// A secret number with fewer digits is not masked where another object has an equal number.
const FEWEST_DIGITS: usize = 5;

pub fn mask<'a>(secrets: impl Iterator<Item = &'a Text>, numbers: Numbers, plan: &mut Plan) {
    let whole: FxHashSet<Text> = secrets.filter(|text| is_maskable(text)).cloned().collect();
    if whole.is_empty() && numbers.originals().all(|(_, original)| matches!(original, Value::Secret(_))) {
        return;
    }
    let texts = || whole.iter().map(|secret| &**secret);
    let sieve = Sieve::pays_for(texts()).then(|| sieve(plan));
    let may_occur = |spelling: &String| sieve.as_ref().is_none_or(|sieve| sieve.may_have(spelling));
    let finder = Finder::new(texts().flat_map(spellings).filter(may_occur));
    let mut search = |text: &str| finder.spans(text);
    let mut copies = Copies::new(numbers, whole, &mut search);
    copies.mask(plan);
    plan.masks = copies.into_masks(plan).into();
}

/// Masking with a search that finds nothing changes nothing, and meets every text that the real one will.
fn sieve(plan: &mut Plan) -> Sieve {
    let mut sieve = Sieve::default();
    let mut note = |text: &str| {
        sieve.add(text);
        Vec::new()
    };
    Copies::new(Numbers::default(), FxHashSet::default(), &mut note).mask(plan);
    sieve
}

fn is_maskable(text: &str) -> bool {
    text.trim().len() >= SHORTEST_WHOLE && !matches!(text, "true" | "false" | "null")
}

struct Copies<'a> {
    numbers: Numbers,
    whole: FxHashSet<Text>,
    search: &'a mut Search<'a>,
    /// What each string became, since a plan repeats its strings.
    results: FxHashMap<Text, Option<Value>>,
    taken: Taken,
    /// The masked copies that say what an object is, or how much of something it has. Their words get no pseudonyms.
    telling_what: Vec<Text>,
}

impl<'a> Copies<'a> {
    fn new(numbers: Numbers, whole: FxHashSet<Text>, search: &'a mut Search<'a>) -> Self {
        Self {
            numbers,
            whole,
            search,
            results: FxHashMap::default(),
            taken: Taken::default(),
            telling_what: Vec::new(),
        }
    }

    fn mask(&mut self, plan: &mut Plan) {
        each_value(plan, &mut |name, value| {
            let masked = rewrite("", value, &mut |name, leaf| self.leaf(name, leaf));
            self.keys(name, masked.as_ref().unwrap_or(value)).or(masked)
        });
        for resource in plan.resources.iter_mut().chain(&mut plan.drift) {
            for address in std::iter::once(&mut resource.address).chain(&mut resource.moved_from) {
                if let Some(masked) = self.address(address.as_str()) {
                    let real = std::mem::replace(address, Address::lenient(&masked));
                    self.taken.addresses.insert(address.clone(), real);
                }
            }
            for step in resource.replace_paths.iter_mut().flat_map(|path| path.0.iter_mut().skip(1)) {
                if let Step::Key(key) = step
                    && self.is_secret_key(key)
                    && let Some(masked) = self.map_key(key)
                {
                    *key = masked;
                }
            }
        }
        let messages = plan.extras.iter_mut().flat_map(|extra| [&mut extra.subject, &mut extra.detail]);
        for message in messages.chain(plan.remarks.iter_mut().flat_map(crate::plan::Remark::texts_from_plan)) {
            if let Some(masked) = self.cut(message) {
                *message = masked;
            }
        }
    }

    fn into_masks(self, plan: &Plan) -> Masks {
        let Self { numbers, whole, results, mut taken, telling_what, .. } = self;
        for (number, original) in numbers.originals() {
            let is_partly_shown =
                matches!(original, Value::Text(text) if matches!(results.get(text), Some(Some(Value::Masked(..)))));
            if !is_partly_shown {
                taken.values.push((Value::Secret(number), original.clone()));
            }
        }
        for (original, result) in &results {
            if let Some(partly @ Value::Masked(..)) = result {
                taken.values.push((partly.clone(), Value::Text(original.clone())));
            }
        }
        let mut words = SecretWords::of(&taken);
        for (text, result) in &results {
            match result {
                None => words.publish(text),
                Some(Value::Masked(shown, _)) => words.publish(shown),
                Some(_) => {}
            }
        }
        let addresses = plan.resources.iter().map(|resource| &resource.address).chain(taken.addresses.values());
        for text in addresses.map(Address::as_str).chain(telling_what.iter().map(|text| &**text)) {
            words.publish(text);
        }
        let identities = telling_what.iter().filter_map(|text| results.get(text)?.clone()).collect();
        Masks { identities, ..stand_ins::masks(taken, &words, &whole, numbers) }
    }

    fn leaf(&mut self, name: &str, leaf: &Value) -> Option<Value> {
        match leaf {
            Value::Number(digits) if digits.len() >= FEWEST_DIGITS && self.whole.contains(digits) => {
                self.taken.copied.insert(digits.clone());
                self.telling_what.push(digits.clone());
                Some(Value::Secret(self.numbers.of(leaf)))
            }
            Value::Text(text) => self.text(text).inspect(|_| {
                if conventions().words.telling_what.has(name) || text.bytes().all(|byte| byte.is_ascii_digit()) {
                    self.telling_what.push(text.clone());
                }
            }),
            _ => None,
        }
    }

    fn text(&mut self, text: &Text) -> Option<Value> {
        if text.len() < SHORTEST_WHOLE {
            return None;
        }
        if let Some(known) = self.results.get(text) {
            return known.clone();
        }
        let result = self.cut(text).map(|cut| {
            let number = self.numbers.of(&Value::Text(text.clone()));
            self.taken.copied.insert(text.clone());
            if cut == MASK { Value::Secret(number) } else { Value::Masked(cut.into(), number) }
        });
        self.results.insert(text.clone(), result.clone());
        result
    }

    /// `text` with each secret replaced, or `None` when it holds none.
    fn cut(&mut self, text: &str) -> Option<String> {
        let spans = (self.search)(text);
        let mut out = String::new();
        let mut done = 0;
        for &(start, end) in &spans {
            out.extend([&text[done..start], MASK]);
            self.taken.copied.insert(text[start..end].into());
            done = end;
        }
        (!spans.is_empty()).then(|| out + &text[done..])
    }

    /// A masked key keeps its number, so that two of them stay two.
    fn key(&mut self, key: &Text) -> Option<Text> {
        match self.text(key)? {
            Value::Masked(text, number) => Some(format!("{text} {number}").into()),
            Value::Secret(number) => Some(format!("{MASK} {number}").into()),
            _ => None,
        }
    }

    fn map_key(&mut self, key: &Text) -> Option<Text> {
        self.key(key).inspect(|masked| _ = self.taken.keys.insert(masked.clone(), key.clone()))
    }

    /// Masks the keys of maps. A resource's own keys are attribute names, which come from the provider's schema. The
    /// value of an output, which has a `name`, can be any map.
    fn keys(&mut self, name: &str, object: &Value) -> Option<Value> {
        let is_in_schema =
            |key: &str| key.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
        let attributes = object.entries();
        if !name.is_empty() || attributes.is_empty() || !attributes.iter().all(|(key, _)| is_in_schema(key)) {
            return self.has_secret_key(object).then(|| self.with_masked_keys(object));
        }
        self.has_secret_key_below(object).then(|| {
            Value::Map(attributes.iter().map(|(key, value)| (key.clone(), self.with_masked_keys(value))).collect())
        })
    }

    fn has_secret_key(&mut self, value: &Value) -> bool {
        value.entries().iter().any(|(key, _)| self.is_secret_key(key)) || self.has_secret_key_below(value)
    }

    fn has_secret_key_below(&mut self, value: &Value) -> bool {
        let mut children = value.items().iter().chain(value.entries().iter().map(|(_, child)| child));
        children.any(|child| self.has_secret_key(child))
    }

    fn is_secret_key(&mut self, key: &Text) -> bool {
        // A secret that is a plain word, such as "password", is also the name of nested attributes.
        !is_attribute_name(key) && self.text(key).is_some()
    }

    fn with_masked_keys(&mut self, value: &Value) -> Value {
        match value {
            Value::List(items) => Value::List(items.iter().map(|item| self.with_masked_keys(item)).collect()),
            Value::Map(entries) => {
                let entries = entries.iter().map(|(key, item)| {
                    let masked = if self.is_secret_key(key) { self.map_key(key) } else { None };
                    (masked.unwrap_or_else(|| key.clone()), self.with_masked_keys(item))
                });
                Value::map(entries.collect())
            }
            _ => value.clone(),
        }
    }

    /// Masks instance keys. Names come from the configuration, not from values.
    fn address(&mut self, address: &str) -> Option<String> {
        if !address.contains('"') {
            return None;
        }
        let parts = crate::plan::segments(address)?;
        let mut changed = false;
        let parts: Vec<String> = parts
            .into_iter()
            .map(|(name, key)| {
                let inner = key.strip_prefix("[\"").and_then(|key| key.strip_suffix("\"]"));
                let masked = inner.and_then(|inner| self.key(&inner.into()));
                changed |= masked.is_some();
                masked.map_or_else(|| format!("{name}{key}"), |masked| format!("{name}[\"{masked}\"]"))
            })
            .collect();
        changed.then(|| parts.join("."))
    }
}
