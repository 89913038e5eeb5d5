//! A scene's text, cut into parts that are parsed one at a time.
//!
//! A TOML tree takes some eighty times the memory of its text. So each entry of a list, but the first, is a part of its
//! own, and what is left is the frame. The first stays there for the frame to show that the list exists.

use std::collections::HashSet;
use std::ops::Range;

use toml_edit::{Document, Item, TableLike};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{SpannedError, syntax};

/// Makes a document of an inline table.
const INLINE_PREFIX: &str = "entry=";

/// A `[[name]]` with its keys, or a `{...}` in `name = [...]`.
pub(super) struct Entry<'a> {
    /// Of its list, as it was typed.
    pub name: &'a str,
    /// Where it is in the file.
    pub start: usize,
    text: &'a str,
}

impl Entry<'_> {
    /// Parses it for `read`, which is given its table and the span of its header.
    pub fn read<T>(
        &self,
        read: impl FnOnce(&dyn TableLike, Range<usize>) -> Result<T, SpannedError>,
    ) -> Result<T, SpannedError> {
        let prefix = if self.text.starts_with('{') { INLINE_PREFIX } else { "" };
        let in_file = |offset: usize| self.start + offset.saturating_sub(prefix.len());
        let parsed = syntax::parse_part(&format!("{prefix}{}", self.text)).and_then(|document| {
            match document.iter().next().map(|(_, item)| item) {
                Some(Item::ArrayOfTables(tables)) if let Some(table) = tables.get(0) => {
                    read(table, table.span().unwrap_or_default())
                }
                Some(item) if let Some(table) = item.as_table_like() => read(table, item.span().unwrap_or_default()),
                _ => read(document.as_table(), 0..0),
            }
        });
        parsed.map_err(|(complaint, span)| (complaint, in_file(span.start)..in_file(span.end)))
    }
}

/// The tree of the frame, with spans into `text`, and the entries that were left out of it.
pub(super) fn split(text: &str) -> Result<(Document<String>, Vec<Entry<'_>>), SpannedError> {
    syntax::check_size(text)?;
    let mut cutter = Cutter { text, frame: text.into(), entries: Vec::new(), lists: HashSet::new() };
    cutter.cut_entries();
    Ok((syntax::parse_part(&cutter.frame)?, cutter.entries))
}

struct Cutter<'a> {
    text: &'a str,
    /// The text, with spaces in place of the entries.
    frame: String,
    entries: Vec<Entry<'a>>,
    /// The names of those whose first entry has gone by.
    lists: HashSet<&'a str>,
}

impl<'a> Cutter<'a> {
    fn cut_entries(&mut self) {
        let text = self.text;
        let (mut depth, mut line_start, mut entry_start) = (0_usize, 0, 0);
        // Where the last header starts; the key whose value is being read; whether a comma would follow a cut.
        let (mut header, mut key, mut just_cut) = (None, None, false);
        for token in Source::new(text).lex() {
            let (start, end) = (token.span().start(), token.span().end());
            let in_top_list = depth == 1 && header.is_none();
            match token.kind() {
                TokenKind::Newline if depth == 0 => (line_start, key, just_cut) = (end, None, false),
                TokenKind::Equals if depth == 0 => key = Some((&text[line_start..start], &text[end..])),
                TokenKind::LeftSquareBracket if depth == 0 && text[line_start..start].trim_ascii().is_empty() => {
                    if let Some(last) = header.replace(start) {
                        self.cut_section(last..start);
                    }
                    depth += 1;
                }
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                    entry_start = if in_top_list { start } else { entry_start };
                    depth += 1;
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1);
                    if let (1, None, Some((name, value))) = (depth, header, key)
                        && value.trim_ascii_start().starts_with('[')
                        && text[entry_start..].starts_with('{')
                    {
                        just_cut = self.cut(name, entry_start..end);
                    }
                }
                TokenKind::Comma if in_top_list && std::mem::take(&mut just_cut) => {
                    syntax::blank(&mut self.frame, start..end)
                }
                _ => {}
            }
        }
        if let Some(last) = header {
            self.cut_section(last..text.len());
        }
    }

    fn cut_section(&mut self, span: Range<usize>) {
        if let Some((name, _)) = self.text[span.clone()].strip_prefix("[[").and_then(|rest| rest.split_once("]]")) {
            self.cut(name, span);
        }
    }

    /// Takes an entry out of the frame, unless it is its list's first or has a dotted or escaped name.
    fn cut(&mut self, name: &'a str, span: Range<usize>) -> bool {
        let name = name.trim_ascii().trim_matches(['"', '\'']);
        let is_cut = name.bytes().all(|byte| byte.is_ascii_alphabetic()) && !self.lists.insert(name);
        if is_cut {
            self.entries.push(Entry { name, start: span.start, text: &self.text[span.clone()] });
            syntax::blank(&mut self.frame, span);
        }
        is_cut
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;

    const SHOT: &str = "position = [1, 2], velocity = [3, 4]";

    #[test]
    fn the_frame_holds_one_entry_of_a_list_however_it_is_written() {
        let section = format!("  [[ 'missile' ]] # [[zone]]\n{}\n", SHOT.replace("], ", "]\n"));
        for text in [section.repeat(50), format!("missile = [\n{}]", format!("{{{SHOT}}} , # }}\n").repeat(50))] {
            assert_eq!(split(&text).unwrap().1.len(), 49);
            assert_eq!(Scene::from_toml(&text, "").unwrap().missiles.len(), 50);
        }
    }

    #[test]
    fn a_fault_in_a_later_entry_is_found_on_its_own_line() {
        for fault in ["radius = -1", "raduis = 1", "radius = 1 m", "radius = 99", "position = [0, 0]"] {
            let inline = format!("missile = [\n{{{SHOT}}},\n{{{SHOT}}},\n{{{SHOT}, {fault}}},\n{{{SHOT}}}]");
            assert_eq!(Scene::from_toml(&inline, "").unwrap_err().line(), Some(4), "{fault}");
            let section = format!("[[missile]]\n{}\n", SHOT.replace("], ", "]\n"));
            let sections = format!("{section}{section}{fault}\n{section}");
            assert_eq!(Scene::from_toml(&sections, "").unwrap_err().line(), Some(7), "{fault}");
        }
    }

    #[test]
    fn no_entry_is_dropped_in_silence() {
        for text in ["[[arena]]\n[[arena]]", "[[missle]]\n[[missle]]", "arena = [{}, {}]", "gravity = [{}, {}]"] {
            assert!(Scene::from_toml(text, "").is_err(), "{text}");
        }
    }
}
