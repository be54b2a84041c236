//! Pieces of sentences, commands and configuration that findings are written from.

use crate::plan::{Address, Value};

/// "a", "a and b", or "a, b and 7 more" for `count` items.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>, count: usize) -> String {
    let shown = if count > 3 { 2 } else { count };
    let mut names: Vec<String> = items.into_iter().take(shown).map(|item| item.as_ref().into()).collect();
    let last = if count > shown { Some(format!("{} more", count - shown)) } else { names.pop() };
    if names.is_empty() {
        last.unwrap_or_default()
    } else {
        format!("{} and {}", names.join(", "), last.unwrap_or_default())
    }
}

/// "1 change" or "2 changes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The verb or pronoun that agrees with `number` things.
pub fn agree<'a>(number: usize, one: &'a str, several: &'a str) -> &'a str {
    if number == 1 { one } else { several }
}

/// A value on one short line.
pub fn brief(value: &Value) -> String {
    let set = value.entries().iter().filter(|(_, item)| !item.is_unset());
    clip(
        &if value.entries().is_empty() { value.to_string() } else { Value::Map(set.cloned().collect()).to_string() },
        160,
    )
}

pub fn clip(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// One word for a POSIX shell.
pub fn shell(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./=".contains(&byte));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// A command with one flag for each address.
pub fn command<'a>(program: &str, verb: &str, flag: &str, addresses: impl Iterator<Item = &'a Address>) -> String {
    let flags: Vec<String> = addresses.map(|address| shell(&format!("-{flag}={address}"))).collect();
    format!("{program} {verb} {}", flags.join(" \\\n  "))
}

pub fn moved_block(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

/// Lines to add to a resource's `lifecycle` block.
pub fn lifecycle(address: &Address, setting: &str) -> String {
    format!("# in {}\nlifecycle {{\n  {setting}\n}}", address.block())
}

/// How to stop managing an object without destroying it. A `removed` block cannot name one instance.
pub fn keep_unmanaged(program: &str, address: &Address, block_is_gone: bool) -> String {
    if block_is_gone {
        format!("removed {{\n  from = {}\n  lifecycle {{\n    destroy = false\n  }}\n}}", address.block())
    } else {
        format!("{program} state rm {}", shell(address.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_name_a_few_and_count_the_rest() {
        assert_eq!(list(["a"], 1), "a");
        assert_eq!(list(["a", "b", "c"], 3), "a, b and c");
        assert_eq!(list(["a", "b", "c", "d"], 4), "a, b and 2 more");
    }

    #[test]
    #[cfg(unix)]
    fn the_shell_reads_a_quoted_word_back_unchanged() {
        let word = r#"-target=a.b["it's $(x) `y` \ ;"]"#;
        let output =
            std::process::Command::new("sh").args(["-c", &format!("printf %s {}", shell(word))]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), word);
    }
}
