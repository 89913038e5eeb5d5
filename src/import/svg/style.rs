//! The few properties of an SVG element that decide what is solid, through the CSS cascade.

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, StyleSheet};

/// A document's `<style>` elements.
pub(super) struct Sheet<'a>(StyleSheet<'a>);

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
    visibility: Option<&'a str>,
    pub stroke_width: Option<&'a str>,
    dashes: Option<&'a str>,
}

impl<'a> Sheet<'a> {
    pub fn of(document: &'a Document<'a>) -> Self {
        let mut sheet = StyleSheet::new();
        let styles = document.descendants().filter(|node| node.tag_name().name() == "style");
        styles.filter_map(|style| style.text()).for_each(|text| sheet.parse_more(text));
        Self(sheet)
    }

    pub fn declared(&self, node: Node<'a, 'a>) -> Declared<'a> {
        let rules = self.0.rules.iter().filter(|rule| rule.selector.matches(&Element(node)));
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
            visibility: declared.get("visibility").or(self.visibility),
            stroke_width: declared.get("stroke-width").or(self.stroke_width),
            dashes: declared.get("stroke-dasharray").or(self.dashes),
        }
    }

    /// Whether it is filled, as it is by default. A fill that cannot be seen counts only where there is no stroke.
    pub fn is_filled(&self) -> bool {
        let is_clear = self.fill == Some("transparent") || self.fill_opacity.and_then(|a| a.parse().ok()) == Some(0.0);
        self.fill.is_none_or(is_something) && !(is_clear && self.is_stroked())
    }

    /// Whether it is filled, and not merely by default.
    pub fn asks_for_fill(&self) -> bool {
        self.fill.is_some() && self.is_filled()
    }

    pub fn is_even_odd(&self) -> bool {
        self.fill_rule == Some("evenodd")
    }

    pub fn is_stroked(&self) -> bool {
        self.stroke.is_some_and(is_something)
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
