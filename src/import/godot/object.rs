//! Godot's nodes and resources: things with a class and properties.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::syntax::{self, Section, Value};
use crate::diagnostic::{Complaint, Diagnostic};
use crate::import::source::Source;

/// A scene, a resource or a project's settings.
pub(super) struct File {
    pub source: Source,
    pub sections: Vec<Section>,
    /// The sections that declare resources, by tag and id.
    resources: HashMap<(String, String), usize>,
}

/// A node or a resource. An instanced node has a section in each scene that sets its properties.
#[derive(Clone, Default)]
pub(super) struct Object {
    pub class: String,
    /// The last overrides the others.
    pub sections: Vec<(Rc<File>, usize)>,
}

impl File {
    pub fn parse(source: Source) -> Result<Self, Diagnostic> {
        let sections = syntax::parse(&source)?;
        let with_id =
            |(index, section): (usize, &Section)| Some(((section.tag.clone(), section.attribute("id")?), index));
        let resources = sections.iter().enumerate().filter_map(with_id).collect();
        Ok(Self { source, sections, resources })
    }

    /// The first section with a header.
    pub fn header(&self) -> Option<&Section> {
        self.sections.get(1)
    }

    /// 2 in Godot 3, and 3 or more in Godot 4.
    pub fn format(&self) -> Option<f64> {
        self.header()?.attributes.get("format")?.number()
    }

    pub fn is_godot_3(&self) -> bool {
        self.format() == Some(2.0)
    }

    /// The section that a `SubResource(id)` or an `ExtResource(id)` stands for.
    pub fn declaration(&self, reference: &Value) -> Option<usize> {
        let Value::Call(kind, arguments) = reference else { return None };
        let tag = if kind == "SubResource" { "sub_resource" } else { "ext_resource" };
        self.resources.get(&(tag.into(), arguments.first()?.typed())).copied()
    }
}

impl Object {
    pub fn new(class: Option<String>, file: &Rc<File>, section: usize) -> Self {
        Self { class: class.unwrap_or_default(), sections: vec![(file.clone(), section)] }
    }

    /// The overriding one first.
    pub fn layers(&self) -> impl Iterator<Item = (&Rc<File>, &Section)> {
        self.sections.iter().rev().map(|(file, index)| (file, &file.sections[*index]))
    }

    pub fn is_godot_3(&self) -> bool {
        self.layers().any(|(file, _)| file.is_godot_3())
    }

    /// A property, and the file in which any reference in it has its meaning.
    pub fn find(&self, key: &str) -> Option<(&Rc<File>, &Value)> {
        self.layers().find_map(|(file, section)| Some((file, &section.properties.get(key)?.0)))
    }

    /// A property as `convert` reads it. It is an error if it is there and is not what is `wanted`.
    pub fn get<T>(
        &self,
        key: &str,
        wanted: &str,
        convert: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, Diagnostic> {
        let found = self.layers().find_map(|(file, section)| Some((file, section.properties.get(key)?)));
        let Some((file, (value, span))) = found else { return Ok(None) };
        let complaint = || Complaint::new(format!("`{key}` must be {wanted}"), "mend it, or save it again from Godot");
        convert(value).map(Some).ok_or_else(|| file.source.error_at(complaint(), span.clone()))
    }

    pub fn number(&self, key: &str, default: f64) -> Result<f64, Diagnostic> {
        Ok(self.get(key, "a number", Value::number)?.unwrap_or(default))
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool, Diagnostic> {
        Ok(self.get(key, "true or false", Value::flag)?.unwrap_or(default))
    }

    pub fn vector(&self, key: &str, default: DVec2) -> Result<DVec2, Diagnostic> {
        Ok(self.get(key, "a Vector2", Value::vector)?.unwrap_or(default))
    }

    pub fn vectors(&self, key: &str) -> Result<Vec<DVec2>, Diagnostic> {
        Ok(self.get(key, "an array of Vector2", Value::vectors)?.unwrap_or_default())
    }
}

/// A `Transform2D`.
pub(super) fn matrix(value: &Value) -> Option<DAffine2> {
    Some(DAffine2::from_cols_array(&value.numbers()?.try_into().ok()?))
}
