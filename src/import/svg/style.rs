//! The few properties of an SVG element that decide what is solid, through the CSS cascade.

use std::cell::RefCell;
use std::collections::HashMap;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, Rule, StyleSheet};

/// A document's `<style>` elements.
pub(super) struct Sheet<'a> {
    /// The weakest first.
    rules: Vec<Rule<'a>>,
    /// The rules that need a word, such as a class or an id, in an attribute of an element or of what holds it. Editors
    /// write a rule for each shape, so trying every rule on every shape would take quadratic time.
    by_word: HashMap<String, Vec<usize>>,
    /// The rest.
    general: Vec<usize>,
}

/// What is declared for one element.
pub(super) struct Declared<'a> {
    node: Node<'a, 'a>,
    /// The weakest first.
    declarations: Vec<Declaration<'a>>,
}

/// The properties that an element inherits. `None` is one that nothing has set.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint<'a> {
    fill: Option<&'a str>,
    fill_opacity: Option<&'a str>,
    fill_rule: Option<&'a str>,
    stroke: Option<&'a str>,
    stroke_opacity: Option<&'a str>,
    /// What `currentColor` stands for.
    color: Option<&'a str>,
    visibility: Option<&'a str>,
    pub stroke_width: Option<&'a str>,
    dashes: Option<&'a str>,
    /// It, or a group that holds it, has an `opacity` of 0.
    pub is_transparent: bool,
}

impl<'a> Sheet<'a> {
    pub fn of(document: &'a Document<'a>) -> Self {
        let styles = document.descendants().filter(|node| node.tag_name().name() == "style");
        let mut rules: Vec<_> = styles
            .filter_map(|style| style.text())
            .flat_map(statements)
            .flat_map(|text| StyleSheet::parse(text).rules)
            .collect();
        rules.sort_by_cached_key(|rule| rule.selector.specificity());
        let needs: Vec<_> = rules.iter().map(words_needed_by).collect();
        let mut uses = HashMap::<&str, usize>::new();
        needs.iter().flatten().for_each(|word| *uses.entry(word).or_default() += 1);
        let mut sheet = Self { rules, by_word: HashMap::new(), general: Vec::new() };
        for (index, words) in needs.iter().enumerate() {
            match words.iter().min_by_key(|word| uses[word.as_str()]) {
                Some(rarest) => sheet.by_word.entry(rarest.clone()).or_default().push(index),
                None => sheet.general.push(index),
            }
        }
        sheet
    }

    pub fn declared(&self, node: Node<'a, 'a>) -> Declared<'a> {
        let holders = node.ancestors().filter(|_| !self.by_word.is_empty());
        let attributes = holders.flat_map(|holder| holder.attributes()).filter(|it| is_indexed(it.name()));
        let indexed = attributes.flat_map(|it| it.value().split(' ')).filter_map(|word| self.by_word.get(word));
        let mut candidates: Vec<_> = indexed.flatten().chain(&self.general).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        let rules = candidates.into_iter().map(|index| &self.rules[index]);
        let rules = rules.filter(|rule| rule.selector.matches(&Element(node)));
        let mut declarations: Vec<_> = rules.flat_map(|rule| rule.declarations.iter().copied()).collect();
        declarations.extend(DeclarationTokenizer::from(node.attribute("style").unwrap_or_default()));
        declarations.sort_by_key(|declaration| declaration.important);
        Declared { node, declarations }
    }
}

impl<'a> Declared<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let declared = self.declarations.iter().rfind(|declaration| declaration.name == name);
        let value = declared.map(|declaration| declaration.value).or_else(|| self.node.attribute(name));
        value.map(str::trim).filter(|&value| value != "inherit")
    }

    /// Whether it is set to anything but `none`.
    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some_and(is_something)
    }
}

impl<'a> Paint<'a> {
    pub fn with(self, declared: &Declared<'a>) -> Self {
        Self {
            fill: declared.get("fill").or(self.fill),
            fill_opacity: declared.get("fill-opacity").or(self.fill_opacity),
            fill_rule: declared.get("fill-rule").or(self.fill_rule),
            stroke: declared.get("stroke").or(self.stroke),
            stroke_opacity: declared.get("stroke-opacity").or(self.stroke_opacity),
            color: declared.get("color").or(self.color),
            is_transparent: self.is_transparent || declared.get("opacity").is_some_and(is_zero),
            visibility: declared.get("visibility").or(self.visibility),
            stroke_width: declared.get("stroke-width").or(self.stroke_width),
            dashes: declared.get("stroke-dasharray").or(self.dashes),
        }
    }

    /// Whether it is filled, as it is by default. A fill that cannot be seen counts only where there is no stroke.
    pub fn is_filled(&self) -> bool {
        self.has_visible_fill() || self.fill.is_none_or(is_something) && !self.is_stroked()
    }

    pub fn has_visible_fill(&self) -> bool {
        self.shows(self.fill, self.fill_opacity)
    }

    /// Whether it is filled, and not merely by default.
    pub fn asks_for_fill(&self) -> bool {
        self.fill.is_some() && self.is_filled()
    }

    pub fn is_even_odd(&self) -> bool {
        self.fill_rule == Some("evenodd")
    }

    pub fn is_stroked(&self) -> bool {
        self.stroke.is_some() && self.shows(self.stroke, self.stroke_opacity)
    }

    /// Whether nothing is said of a stroke.
    pub fn is_plain(&self) -> bool {
        self.stroke.is_none()
    }

    /// Whether a fill or a stroke can be seen. One that is not set is black.
    fn shows(&self, paint: Option<&str>, opacity: Option<&str>) -> bool {
        let paint = if paint.is_some_and(|it| it.eq_ignore_ascii_case("currentcolor")) { self.color } else { paint };
        paint.is_none_or(|paint| is_something(paint) && !is_clear(paint)) && !opacity.is_some_and(is_zero)
    }

    pub fn is_dashed(&self) -> bool {
        self.is_stroked() && self.dashes.is_some_and(is_something)
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.visibility, Some("hidden" | "collapse"))
    }
}

fn is_something(value: &str) -> bool {
    !value.eq_ignore_ascii_case("none")
}

/// A style sheet, cut after each outermost block. The parser counts lines from the start of its text at every rule.
fn statements(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (mut at, mut depth) = (0, 0);
        while let Some(next) = rest[at..].find(['{', '}', '/', '"', '\'']).map(|offset| at + offset) {
            let past = |open: usize, end: &str| rest[next + open..].find(end).map(|it| next + open + it + end.len());
            at = match &rest[next..=next] {
                "/" if rest[next..].starts_with("/*") => past(2, "*/").unwrap_or(rest.len()),
                quote @ ("\"" | "'") => past(1, quote).unwrap_or(rest.len()),
                "}" if depth <= 1 => {
                    let statement;
                    (statement, rest) = rest.split_at(next + 1);
                    return Some(statement);
                }
                mark => {
                    depth += i32::from(mark == "{") - i32::from(mark == "}");
                    next + 1
                }
            };
        }
        Some(std::mem::take(&mut rest)).filter(|last| !last.is_empty())
    })
}

/// Whether an opacity, as a number or a percentage, is none at all.
fn is_zero(opacity: &str) -> bool {
    opacity.trim().trim_end_matches('%').parse().is_ok_and(|opacity: f64| opacity <= 0.0)
}

/// Whether a colour has no opacity. CSS also writes that after a slash, as in `rgb(0 0 0 / 0%)`.
fn is_clear(color: &str) -> bool {
    let after_slash = color.strip_suffix(')').and_then(|call| call.rsplit_once('/'));
    color.parse().is_ok_and(|color: svgtypes::Color| color.alpha == 0)
        || !color.starts_with("url") && after_slash.is_some_and(|(_, opacity)| is_zero(opacity))
}

fn is_indexed(attribute: &str) -> bool {
    matches!(attribute, "class" | "id") || attribute.starts_with("data-")
}

/// Words that a rule needs in the attributes of an element or of those that hold it.
fn words_needed_by(rule: &Rule<'_>) -> Vec<String> {
    let words = RefCell::default();
    rule.selector.matches(&Probe(Some(&words)));
    words.into_inner()
}

/// An element that passes every test and notes the words asked of it, since a selector does not show its parts.
#[derive(Clone, Copy)]
struct Probe<'a>(Option<&'a RefCell<Vec<String>>>);

impl simplecss::Element for Probe<'_> {
    fn parent_element(&self) -> Option<Self> {
        Some(*self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        Some(Self(None))
    }

    fn has_local_name(&self, _name: &str) -> bool {
        true
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        if let (Some(words), AttributeOperator::Contains(text) | AttributeOperator::Matches(text)) = (self.0, operator)
        {
            words.borrow_mut().extend(text.split(' ').filter(|_| is_indexed(name)).map(String::from));
        }
        true
    }

    fn pseudo_class_matches(&self, _class: PseudoClass<'_>) -> bool {
        true
    }
}

struct Element<'a>(Node<'a, 'a>);

impl simplecss::Element for Element<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        matches!(class, PseudoClass::FirstChild) && self.0.prev_sibling_element().is_none()
    }
}
