//! Help with a mistyped name, for error messages.
//!
//! ```
//! assert_eq!(md3::suggest::did_you_mean("srage", ["grunt", "sarge"]), "; did you mean `sarge`?");
//! assert_eq!(md3::suggest::nearest("visor", ["grunt", "sarge"]), None);
//! ```

/// Comparing two names costs the product of their lengths, and nobody mistypes a longer one by hand.
const MAX_NAME_BYTES: usize = 256;
/// A shorter name would be part of too many others.
const MIN_PART_BYTES: usize = 3;

/// Words to end a message with, which offer the [`nearest`] candidate. They are empty if none is near.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    match nearest(typed, candidates) {
        Some(nearest) => format!("; did you mean `{}`?", nearest.as_ref()),
        None => String::new(),
    }
}

/// The candidate that `typed` is most likely a slip for, if any is near. Case does not matter.
///
/// A candidate is near if a few edits turn one into the other or, failing that, if one is part of the other. Of
/// two that are equally near, the first wins.
pub fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if typed.len() > MAX_NAME_BYTES {
        return None;
    }
    let typed = typed.to_lowercase();
    let ranked = candidates.into_iter().filter_map(|candidate| {
        let distance = distance(&typed, &candidate.as_ref().to_lowercase())?;
        Some((distance, candidate))
    });
    ranked.min_by_key(|(distance, _)| *distance).map(|(_, nearest)| nearest)
}

/// How far apart two names are; `None` if they are too far for one to be meant as the other.
fn distance(typed: &str, candidate: &str) -> Option<usize> {
    let max_edits = (typed.len() / 3).clamp(2, 6);
    let extra_bytes = candidate.len().abs_diff(typed.len());
    if extra_bytes <= max_edits {
        let edits = strsim::osa_distance(typed, candidate);
        if edits <= max_edits {
            return Some(edits);
        }
    }
    let is_part = |part: &str, whole: &str| part.len() >= MIN_PART_BYTES && whole.contains(part);
    let is_shortened = is_part(typed, candidate);
    let is_padded = is_part(candidate, typed) && candidate.len() >= extra_bytes;
    (is_shortened || is_padded).then_some(max_edits + extra_bytes)
}
