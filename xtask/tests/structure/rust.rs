//! Which files of a crate use the items of which, following re-exports to the definition.
//!
//! It reads tokens, so it sees paths inside macros, and none in comments or strings. It knows no
//! types, so a method counts for the file that defines its type or trait.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};

use crate::graph::Imports;

type Path = Vec<String>;

const DEFINING: [&str; 7] = ["const", "enum", "fn", "static", "struct", "trait", "type"];

#[derive(Default)]
struct Module {
    file: String,
    defined: BTreeSet<String>,
    /// What each `use` calls its path.
    aliases: BTreeMap<String, Path>,
    globs: Vec<Path>,
    /// Every path in the code, re-exports included.
    used: Vec<Path>,
}

#[derive(Default)]
struct Crate(BTreeMap<Path, Module>);

pub fn imports(files: &[(String, String)]) -> Imports {
    let mut all = Crate::default();
    let has_library = files.iter().any(|(file, _)| file == "lib.rs");
    for (file, text) in files.iter().filter(|(file, _)| !(has_library && file == "main.rs")) {
        let mut path: Path = file.trim_end_matches(".rs").split('/').map(String::from).collect();
        path.pop_if(|last| matches!(last.as_str(), "lib" | "main" | "mod"));
        all.read(file, &path, text.parse().unwrap());
    }
    let mut imports = Imports::new();
    for (at, module) in &all.0 {
        let homes = module.used.iter().filter_map(|path| all.home(at, path, 0));
        imports.extend(homes.map(|home| (module.file.clone(), home.file.clone())));
    }
    imports
}

impl Crate {
    fn read(&mut self, file: &str, at: &Path, code: TokenStream) {
        let tokens = Vec::from_iter(code);
        let words = Vec::from_iter(tokens.iter().map(word));
        let back = |index: usize, by| index.checked_sub(by).map_or("", |index| &words[index]);
        self.0.entry(at.clone()).or_default().file = file.to_owned();

        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let module = self.0.get_mut(at).unwrap();
            let (before, mut len) = (back(index, 1), 1);
            match token {
                TokenTree::Group(body) if back(index, 2) == "mod" => {
                    self.read(file, &joined(at, &[before.to_owned()]), body.stream());
                }
                TokenTree::Group(body) => self.read(file, at, body.stream()),
                TokenTree::Ident(name) if name == "use" && words[index + 1] != "<" => {
                    len = words[index..].iter().position(|word| word == ";").unwrap();
                    module.import(&[], &tokens[index + 1..index + len]);
                }
                TokenTree::Ident(name) if DEFINING.contains(&before) => {
                    module.defined.insert(name.to_string());
                }
                // A field or a method is no path, but the end of a range is.
                TokenTree::Ident(_) if before == "." && back(index, 2) != "." => {}
                TokenTree::Ident(_) if before != "mod" => {
                    let steps = words[index + 1..].as_chunks::<3>().0.iter();
                    len += 3 * steps.take_while(|step| step[..2] == [":", ":"]).count();
                    module.used.push(words[index..][..len].iter().step_by(3).cloned().collect());
                }
                _ => {}
            }
            index += len;
        }
    }

    /// The module that defines the item which `path` names in `at`, if it is in this crate.
    fn home(&self, at: &[String], path: &[String], detours: usize) -> Option<&Module> {
        // Globs can lead round in a circle, and `use anyhow::anyhow` leads to itself.
        let module = self.0.get(at).filter(|_| detours < 8)?;
        let (first, rest) = path.split_first()?;
        let child = joined(at, &path[..1]);
        let enter = |next: &[String]| {
            let is_plain = |name| self.0[next].is_plain(name) && !self.is_step(next, rest);
            match rest.first() {
                Some(name) if is_plain(name) => Some(&self.0[next]),
                _ => self.home(next, rest, detours),
            }
        };
        match first.as_str() {
            "crate" => enter(&[]),
            "super" => enter(at.split_last()?.1),
            "self" => enter(at),
            _ if !rest.is_empty() && self.0.contains_key(&child) => enter(&child),
            _ if module.defined.contains(first) => Some(module),
            _ => match module.aliases.get(first) {
                Some(alias) => self.home(at, &joined(alias, rest), detours + 1),
                None => (module.globs.iter().filter(|glob| glob[0] != *first))
                    .find_map(|glob| self.home(at, &joined(glob, path), detours + 1)),
            },
        }
    }

    /// Whether `path` starts by leaving `at` for another module.
    fn is_step(&self, at: &[String], path: &[String]) -> bool {
        path[0] == "super" || self.0.contains_key(&joined(at, &path[..1]))
    }
}

impl Module {
    /// Whether only this module can be the source of `name`, as when a macro defines it.
    fn is_plain(&self, name: &String) -> bool {
        self.globs.is_empty() && self.aliases.get(name).is_none_or(|path| *path == [name.as_str()])
    }

    /// Records the paths of one `use` tree.
    fn import(&mut self, prefix: &[String], tree: &[TokenTree]) {
        let words = Vec::from_iter(tree.iter().map(word).filter(|word| word != ":"));
        let own = words.iter().take_while(|word| !matches!(word.as_str(), "as" | "*" | ""));
        let mut path = joined(prefix, &Vec::from_iter(own.cloned()));
        path.pop_if(|last| last == "self" && !prefix.is_empty());
        match tree.last() {
            None => {}
            Some(TokenTree::Group(list)) => {
                for branch in Vec::from_iter(list.stream()).split(|token| word(token) == ",") {
                    self.import(&path, branch);
                }
            }
            Some(TokenTree::Punct(_)) => self.globs.push(path),
            Some(last) => {
                let name = Some(word(last)).filter(|name| name != "self");
                self.used.push(path.clone());
                self.aliases.insert(name.or(path.last().cloned()).unwrap(), path);
            }
        }
    }
}

/// A token's text, or nothing for a group.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(_) => String::new(),
        _ => token.to_string(),
    }
}

fn joined(head: &[String], tail: &[String]) -> Path {
    [head, tail].concat()
}
