//! Finds the paths that a Rust file uses. It reads tokens and not syntax, so that it sees inside macros too.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The names that lead from a crate's root to a module or an item.
pub type ItemPath = Vec<String>;

pub struct SourceFile {
    /// The file's path inside `src`.
    pub name: String,
    pub module: ItemPath,
    pub uses: Vec<Use>,
    pub constants: Vec<ItemPath>,
    /// The modules that the file declares.
    children: Vec<ItemPath>,
}

/// One path in a file. A grouped import gives one for each of its leaves.
pub struct Use {
    pub line: usize,
    /// Where the path leads; `None` if it starts with another crate, or with a name that the file has imported.
    pub path: Option<ItemPath>,
    /// Whether the path is followed by `::*`.
    pub is_glob: bool,
    /// The name that a `use` gives it, in the module that imports it.
    pub imported_as: Option<ItemPath>,
}

/// Where some tokens stand.
#[derive(Clone, Copy)]
struct Place<'a> {
    module: &'a [String],
    is_import: bool,
}

impl SourceFile {
    pub fn parse(name: &str, text: &str) -> Self {
        let mut module: ItemPath = name.trim_end_matches(".rs").split('/').map(String::from).collect();
        if ["lib.rs", "main.rs"].contains(&name) || name.ends_with("/mod.rs") {
            module.pop();
        }
        let stream: TokenStream = text.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
        let tokens: Vec<TokenTree> = stream.into_iter().collect();

        let mut file = Self {
            name: name.into(),
            module: module.clone(),
            uses: Vec::new(),
            constants: Vec::new(),
            children: Vec::new(),
        };
        for pair in tokens.windows(2) {
            match (word(pair).as_deref(), word(&pair[1..])) {
                (Some("mod"), Some(name)) => file.children.push(joined(&module, &name)),
                (Some("const"), Some(name)) => file.constants.push(joined(&module, &name)),
                _ => {}
            }
        }
        file.read_code(&tokens, &module);
        file
    }

    fn read_code(&mut self, mut tokens: &[TokenTree], module: &[String]) {
        while let [first, rest @ ..] = tokens {
            tokens = match (word(tokens).as_deref(), first, rest) {
                (Some("mod"), _, [name, TokenTree::Group(body), rest @ ..]) => {
                    self.read_code(&inside(body), &joined(module, &name.to_string()));
                    rest
                }
                (Some("use"), ..) => self.read_path(rest, Vec::new(), Place { module, is_import: true }),
                (Some(_), ..) if after_separator(rest).is_some() => {
                    self.read_path(tokens, Vec::new(), Place { module, is_import: false })
                }
                (_, TokenTree::Group(group), _) => {
                    self.read_code(&inside(group), module);
                    rest
                }
                _ => rest,
            };
        }
    }

    /// Reads a path or an import's tree, which continues `names`. Returns the tokens after it.
    fn read_path<'t>(
        &mut self,
        mut tokens: &'t [TokenTree],
        mut names: Vec<String>,
        place: Place,
    ) -> &'t [TokenTree] {
        let Some(line) = tokens.first().map(|token| token.span().start().line) else { return tokens };
        while let Some(name) = word(tokens) {
            names.push(name);
            tokens = &tokens[1..];
            let Some(rest) = after_separator(tokens) else {
                self.note(&names, tokens, line, place);
                return tokens;
            };
            tokens = rest;
        }
        match tokens {
            [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
                for branch in inside(group).split(|token| is_mark(token, ',')) {
                    self.read_path(branch, names.clone(), place);
                }
                rest
            }
            _ => {
                // What is left is a glob, or a turbofish.
                let is_glob = tokens.first().is_some_and(|token| is_mark(token, '*'));
                self.uses.push(Use {
                    line,
                    path: self.resolve(&names, place.module),
                    is_glob,
                    imported_as: None,
                });
                tokens
            }
        }
    }

    /// Notes a whole path. The tokens that are `following` it may rename it.
    fn note(&mut self, names: &[String], following: &[TokenTree], line: usize, place: Place) {
        let new_name = word(following).filter(|word| word == "as").and_then(|_| word(&following[1..]));
        let own_name = names.iter().rfind(|name| *name != "self").cloned();
        let name = new_name.or(own_name).filter(|_| place.is_import);
        let imported_as = name.map(|name| joined(place.module, &name));
        self.uses.push(Use { line, path: self.resolve(names, place.module), is_glob: false, imported_as });
    }

    /// Where `names` lead from the crate's root, when they are written in `module`.
    fn resolve(&self, names: &[String], module: &[String]) -> Option<ItemPath> {
        let first = names.first()?;
        let is_in_this_crate = ["crate", "self", "super"].contains(&first.as_str())
            || self.children.contains(&joined(module, first));
        if !is_in_this_crate {
            return None;
        }
        let mut path = module.to_vec();
        for name in names {
            match name.as_str() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(name.clone()),
            }
        }
        Some(path)
    }
}

/// The first token, if it is a name or a keyword.
fn word(tokens: &[TokenTree]) -> Option<String> {
    match tokens.first()? {
        TokenTree::Ident(word) => Some(word.to_string()),
        _ => None,
    }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// The tokens after a `::`, if they start with one.
fn after_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [first, second, rest @ ..] if is_mark(first, ':') && is_mark(second, ':') => Some(rest),
        _ => None,
    }
}

fn inside(group: &proc_macro2::Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

fn joined(module: &[String], name: &str) -> ItemPath {
    [module, &[name.to_owned()]].concat()
}
