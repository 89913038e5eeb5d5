//! The source keeps to the layers that `docs/architecture.md` lists.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Each module's row in the table of layers.
fn rows() -> BTreeMap<String, usize> {
    let page = read("docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with("| `"));
    let names = |line: &str| line.split('|').nth(1).unwrap().replace(['`', ','], "");
    table
        .enumerate()
        .flat_map(|(row, line)| names(line).split_whitespace().map(|name| (name.into(), row)).collect::<Vec<_>>())
        .collect()
}

/// Every file of source with its module and its code, less tests and comments.
fn sources() -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |path: PathBuf| {
        let inner = path.strip_prefix(&root).unwrap().with_extension("");
        let module = inner.iter().next()?.to_str()?.to_owned();
        let is_code =
            path.extension()? == "rs" && !inner.to_str()?.contains("tests") && !["lib", "main"].contains(&&*module);
        let text = is_code.then(|| read(&path))?;
        let code =
            text.split("#[cfg(test)]\nmod tests {").next()?.lines().filter(|line| !line.trim().starts_with("//"));
        Some((path, module, code.collect::<Vec<_>>().join("\n")))
    };
    files.filter_map(source).collect()
}

#[test]
fn a_module_uses_only_those_in_the_rows_above_its_own() {
    let (rows, front, sources) = (rows(), read("src/lib.rs"), sources());
    let (used, word) = (Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap(), Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap());
    // A name that the crate's root exports stands for the module that it comes from.
    let module_of = |name: &str| {
        let export = Regex::new(&format!(r"pub use (\w+)::[^;]*\b{name}\b")).unwrap();
        if rows.contains_key(name) {
            Some(name.to_owned())
        } else {
            export.captures(&front).map(|found| found[1].to_owned())
        }
    };
    assert!(sources.len() > 100);
    for (path, module, code) in &sources {
        let row = rows.get(module).unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`"));
        for found in used.captures_iter(code) {
            for other in word.captures_iter(&found[1]).filter_map(|name| module_of(&name[1])) {
                let is_above = rows.get(&other).is_none_or(|other| other < row);
                assert!(other == *module || is_above, "{} uses `{other}`", path.display());
            }
        }
    }
}

#[test]
fn each_engine_is_known_to_one_module_and_the_simulation_to_no_file() {
    let rows = rows();
    for (path, module, code) in sources() {
        for (library, owner) in
            [("rapier2d_f64", "model"), ("rhai::", "model"), ("macroquad", "app"), ("egui::", "app")]
        {
            assert!(module == owner || !code.contains(library), "{} uses {library}", path.display());
        }
        assert!(module == "files" || rows[&module] > rows["sim"] || !code.contains("std::fs"), "{}", path.display());
    }
}
