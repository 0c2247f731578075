//! Makes the user's names into identifiers of Rust or C.

use rustc_hash::FxHashSet;

/// Gives each name an identifier of its own. A name that is fit to be one stays as it is; in any other, each foreign
/// character becomes `_`, and `_` is added until it is neither reserved nor taken.
pub fn identifiers<'a>(names: impl Iterator<Item = &'a str> + Clone, reserved: &[&'a str]) -> Vec<String> {
    let is_fit = |name: &str| spelling(name) == name && !reserved.contains(&name);
    let mut taken: FxHashSet<String> = names.clone().chain(reserved.iter().copied()).map(Into::into).collect();
    let identifier = |name: &str| {
        let mut identifier = spelling(name);
        while !is_fit(name) && !taken.insert(identifier.clone()) {
            identifier.push('_');
        }
        identifier
    };
    names.map(identifier).collect()
}

fn spelling(name: &str) -> String {
    let start = if name.starts_with(|first: char| !first.is_ascii_digit()) { "" } else { "_" };
    start.to_owned() + &name.replace(|character: char| !character.is_ascii_alphanumeric(), "_")
}
