//! XML, with errors that show their line.

use roxmltree::{Document, Error, Node, ParsingOptions};

use super::level::{MAX_DEPTH, MAX_MARKUP, MAX_VISITS, too_deep, too_many};
use super::source::Source;
use crate::diagnostic::{Complaint, Diagnostic, quoted};

/// Parses a file whose outermost element must be `root`.
pub(super) fn parse<'a>(source: &'a Source, root: &str) -> Result<Document<'a>, Diagnostic> {
    // The parser sets memory aside for every `<` and `=`.
    let count = |mark: char| source.text.matches(mark).count();
    if count('<') - source.text.matches("</").count() > MAX_VISITS {
        return Err(source.error(too_many(MAX_VISITS, "elements")));
    }
    if count('<') + count('=') > MAX_MARKUP {
        return Err(source.error(too_many(MAX_MARKUP, "tags and attributes in one file")));
    }
    // The parser recurses, and has no limit of its own.
    if let Some(at) = first_too_deep(&source.text) {
        return Err(source.error_at(too_deep(), at..at + 1));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&source.text, options).map_err(|error| {
        let complaint =
            Complaint::new(format!("this is not well-formed XML: {error}"), "save it again from its editor");
        match error {
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream | Error::NoRootNode => source.error(complaint),
            _ => source.error_on_line(complaint, error.pos().row as usize, error.pos().col as usize),
        }
    })?;
    let found = document.root_element().tag_name().name();
    if found != root {
        let problem = format!("it starts with the element {}, not `{root}`", quoted(found));
        return Err(error_at(
            source,
            document.root_element(),
            Complaint::new(problem, "check that it is the right file"),
        ));
    }
    Ok(document)
}

/// An error that marks an element's name.
pub(super) fn error_at(source: &Source, node: Node<'_, '_>, complaint: Complaint) -> Diagnostic {
    let start = node.range().start;
    source.error_at(complaint, start..start + 1 + node.tag_name().name().len())
}

/// An error that marks the attribute `name`, whose value is not what is `wanted`.
pub(super) fn bad_attribute(source: &Source, node: Node<'_, '_>, name: &str, wanted: &str) -> Diagnostic {
    let Some(attribute) = node.attribute_node(name) else {
        return error_at(source, node, Complaint::new(format!("this needs `{name}`"), format!("give it {wanted}")));
    };
    let complaint =
        Complaint::new(format!("`{name}` cannot be {}", quoted(attribute.value())), format!("write {wanted}"));
    source.error_at(complaint, attribute.range())
}

/// Where an element opens inside too many others, if one does.
fn first_too_deep(text: &str) -> Option<usize> {
    let (mut rest, mut depth) = (text, 0_usize);
    while depth <= MAX_DEPTH {
        rest = rest.split_once('<')?.1;
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", "")];
        if let Some((_, end)) = skipped.iter().find(|(start, _)| rest.starts_with(start)) {
            rest = rest.split_once(end)?.1;
        } else if rest.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else {
            let mut quote = None;
            let end = rest.bytes().position(|byte| {
                if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                    quote = quote.xor(Some(byte));
                }
                byte == b'>' && quote.is_none()
            })?;
            depth += usize::from(!rest[..end].ends_with('/'));
            if depth <= MAX_DEPTH {
                rest = &rest[end..];
            }
        }
    }
    Some(text.len() - rest.len() - 1)
}
