//! Which modules of the Python package import which.

use regex_lite::Regex;

use crate::graph::Imports;

pub fn imports(files: &[(String, String)]) -> Imports {
    let module = |file: &str| file.split('.').next().unwrap().to_owned();
    let named = Regex::new(r"(?m)^\s*(?:from (?:micropat)?|import micropat)\.(\w+)").unwrap();
    let listed = Regex::new(r"(?m)^\s*from (?:\.|micropat) import (\([^)]*|[^#\n]*)").unwrap();

    let mut imports = Imports::new();
    for (file, text) in files {
        for found in named.captures_iter(text).chain(listed.captures_iter(text)) {
            let items = found[1].trim_start_matches('(').split(',');
            for name in items.filter_map(|item| item.split_whitespace().next()) {
                let is_module = files.iter().any(|(file, _)| module(file) == name);
                imports.insert((module(file), if is_module { name } else { "__init__" }.into()));
            }
        }
    }
    imports
}
