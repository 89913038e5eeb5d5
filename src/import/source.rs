//! The files of a level.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Complaint, Diagnostic};

/// Gives the text of a file that a level refers to, or a message that names it and says why it has none.
pub(crate) type ReadFile<'a> = &'a mut dyn FnMut(&Path) -> Result<String, String>;

/// Something from a file that a level refers to, or why that could not be read.
pub(super) type Referred<T> = Result<T, String>;

/// A file that has been read.
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(path: PathBuf, read: ReadFile<'_>) -> Referred<Self> {
        Ok(Self { text: read(&path)?, path })
    }

    /// The path of a file that this one refers to.
    pub fn neighbour(&self, relative: &str) -> PathBuf {
        join(self.path.parent().unwrap_or(Path::new("")), relative)
    }

    pub fn error(&self, complaint: Complaint) -> Diagnostic {
        complaint.about(&self.path.to_string_lossy())
    }

    pub fn error_at(&self, complaint: Complaint, span: std::ops::Range<usize>) -> Diagnostic {
        complaint.at(&self.path.to_string_lossy(), &self.text, span)
    }

    /// `line` and `column` count from 1.
    pub fn error_on_line(&self, complaint: Complaint, line: usize, column: usize) -> Diagnostic {
        let line_start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let before = self.text[line_start..].chars().take_while(|&character| character != '\n');
        let start = line_start + before.take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>();
        self.error_at(complaint, start..start + 1)
    }
}

/// Joins paths as the editors do, by their text alone, so that a file has one path however it is reached.
pub(super) fn join(folder: &Path, relative: &str) -> PathBuf {
    let mut joined = PathBuf::new();
    for component in folder.join(relative.replace('\\', "/")).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if joined.file_name().is_some() => drop(joined.pop()),
            _ => joined.push(component),
        }
    }
    joined
}
