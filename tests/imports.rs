//! Enforces a rule of the architecture: the files of `src/` have no import cycles.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A path from the crate's root, such as `["search", "node"]`.
type ItemPath = Vec<String>;

/// Adds the code of each module below `folder` to `modules`, without comments and tests.
fn read_modules(folder: &Path, parent: &ItemPath, modules: &mut BTreeMap<ItemPath, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let child = [&parent[..], &[name.to_owned()]].concat();
        if path.is_dir() {
            read_modules(&path, &child, modules);
        } else if path.extension().unwrap() == "rs"
            && !["main", "tests", "outsider_tests", "testing"].contains(&name)
        {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = Vec::from_iter(code.filter(|line| !line.trim_start().starts_with("//")));
            modules.insert(
                if ["mod", "lib"].contains(&name) { parent.clone() } else { child },
                code.join("\n"),
            );
        }
    }
}

/// Returns the full path of everything that a module imports. `use a::{b, c}` gives two paths.
fn imports(module: &ItemPath, code: &str) -> Vec<ItemPath> {
    let mut paths = Vec::new();
    for item in code.split(" use ").flat_map(|part| part.split("\nuse ")).skip(1) {
        // The path in front of each brace that is still open.
        let mut prefixes = vec![ItemPath::new()];
        let mut path = ItemPath::new();
        let item = item.split(';').next().unwrap().replace("::", " ");
        for word in item
            .replace('{', " { ")
            .replace('}', " , } ")
            .replace(',', " , ")
            .split_whitespace()
            .chain([","])
        {
            match word {
                "{" => prefixes.push(path.clone()),
                "}" => {
                    prefixes.pop();
                    path.clear();
                }
                "," => {
                    paths.push(path);
                    path = prefixes.last().cloned().unwrap_or_default();
                }
                "self" => {}
                name => path.push(name.to_owned()),
            }
        }
    }
    let from_root = |path: ItemPath| {
        let levels_up = path.iter().take_while(|name| *name == "super").count();
        match path.first().map(String::as_str) {
            Some("crate") => path[1..].to_vec(),
            _ => [&module[..module.len() - levels_up], &path[levels_up..]].concat(),
        }
    };
    paths.into_iter().filter(|path| !path.is_empty()).map(from_root).collect()
}

/// Returns the module that defines an item, following re-exports.
fn defining_module(path: &ItemPath, modules: &BTreeMap<ItemPath, String>) -> ItemPath {
    let length = (0..=path.len()).rfind(|&length| modules.contains_key(&path[..length])).unwrap();
    let module = path[..length].to_vec();
    let is_source = |source: &ItemPath| source.last() == path.get(length) && source != path;
    let source = imports(&module, &modules[&module]).into_iter().find(is_source);
    source.map_or(module, |source| defining_module(&source, modules))
}

#[test]
fn the_source_files_have_no_import_cycle() {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut modules);
    let mut graph = BTreeMap::new();
    for (module, code) in &modules {
        let paths = imports(module, code).into_iter().filter(|path| !path.is_empty());
        let imported = paths
            .map(|path| defining_module(&path, &modules))
            .filter(|defining_module| defining_module != module);
        graph.insert(module.clone(), BTreeSet::from_iter(imported));
    }
    // If the parsing above missed the imports, there would be no cycle to find.
    assert!(graph.values().map(BTreeSet::len).sum::<usize>() > 1_000);
    // A module is on no cycle if it imports none of the remaining modules, or none imports it.
    // Remove such modules until only cycles remain.
    while let Some(acyclic) = graph.keys().find(|&module| {
        let is_imported = graph.values().any(|imported| imported.contains(module));
        let imports_any = graph[module].iter().any(|other| graph.contains_key(other));
        !is_imported || !imports_any
    }) {
        graph.remove(&acyclic.clone());
    }
    assert!(graph.is_empty(), "{:?}", Vec::from_iter(graph.keys().map(|module| module.join("::"))));
}
