//! The nearest name to a mistyped one.

/// `"; did you mean `X`?"` for the candidate nearest to `typed`, or nothing if none is near.
pub(crate) fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(typed, candidates)
        .map_or_else(String::new, |nearest| format!("; did you mean `{}`?", nearest.as_ref()))
}

/// The candidate that `typed` is most likely a slip for, if any is near.
pub(crate) fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = typed.to_lowercase();
    let most_edits = (typed.len() / 3).clamp(2, 6);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let comparable = candidate.len().abs_diff(typed.len()) <= most_edits && typed.len() <= 256;
        let edits = comparable.then(|| strsim::osa_distance(&typed, &candidate));
        let is_part = typed.len() >= 3 && candidate.contains(&typed);
        edits.filter(|&edits| edits <= most_edits).or(is_part.then(|| most_edits + candidate.len()))
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, nearest)| nearest)
}
