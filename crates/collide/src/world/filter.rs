//! Which bodies a query sees.

use alloc::boxed::Box;

use super::BodyId;

/// Which bodies a query sees: those in any of some layers, less a few named ones.
///
/// ```
/// use collide::{Circle, Filter, Ray, Vec2, World};
///
/// const ACTORS: u32 = 1 << 1;
/// let mut world = World::new();
/// let shooter = world.insert(Circle::new(Vec2::ZERO, 1.0), ACTORS);
/// let target = world.insert(Circle::new(Vec2::new(9.0, 0.0), 1.0), ACTORS);
///
/// let shot = Ray::new(Vec2::ZERO, Vec2::X);
/// let others = Filter::layers(ACTORS).except(shooter);
/// assert_eq!(world.cast_ray(shot, 99.0, others).unwrap().body, target);
/// assert_eq!(world.cast_ray(shot, 99.0, |body| body != shooter).unwrap().body, target);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Filter {
    layers: u32,
    exceptions: Exceptions,
}

/// The most exceptions that a filter holds in itself. Each makes every filter eight bytes longer to copy.
const MAX_INLINE: usize = 64;

impl Filter {
    /// The bodies in every layer.
    pub const ALL: Self = Self::layers(u32::MAX);

    /// The bodies whose layers share a bit with `mask`.
    #[inline]
    pub const fn layers(mask: u32) -> Self {
        Self { layers: mask, exceptions: Exceptions::NONE }
    }

    /// The same bodies less `body`. Any number can be left out.
    ///
    /// A filter holds 64 exceptions in itself, and is `Copy`, so it cannot own more. Each further 64 are kept until the
    /// program ends; with `std`, only once however often they come again. For a list that may grow long, such as all that a
    /// bullet has pierced, use [`except_all`](Self::except_all), which takes no memory.
    #[inline(always)]
    #[must_use]
    pub fn except(self, body: BodyId) -> Self {
        // Most filters leave out one body. Made afresh, such a filter need not be copied.
        if self.exceptions.count == 0 {
            return Self { layers: self.layers, exceptions: Exceptions::only(body) };
        }
        let mut filter = self;
        filter.exceptions.push(body);
        filter
    }

    /// The same bodies less all of `bodies`, which it borrows.
    ///
    /// ```
    /// use collide::{Circle, Filter, Ray, Vec2, World};
    ///
    /// let mut world = World::new();
    /// let row: Vec<_> = (1..100).map(|x| world.insert(Circle::new(Vec2::new(x as f32, 0.0), 0.25), 1)).collect();
    ///
    /// let arrow = Ray::new(Vec2::ZERO, Vec2::X);
    /// let mut pierced = Vec::new();
    /// while let Some(found) = world.cast_ray(arrow, 999.0, Filter::ALL.except_all(&pierced)) {
    ///     pierced.push(found.body);
    /// }
    /// assert_eq!(pierced, row);
    /// ```
    #[inline]
    pub fn except_all(self, bodies: &[BodyId]) -> impl BodyFilter + Copy {
        Matching { filter: self, test: move |body: BodyId| !bodies.contains(&body) }
    }

    /// Those of the same bodies for which `test` holds. This is quicker than a closure alone, which is asked about the
    /// bodies of every layer.
    #[inline]
    pub fn matching(self, test: impl Fn(BodyId) -> bool) -> impl BodyFilter {
        Matching { filter: self, test }
    }

    /// Whether the filter lets through a `body` that is in `layers`.
    #[inline(always)]
    pub(crate) fn sees(&self, body: BodyId, layers: u32) -> bool {
        self.layers & layers != 0 && self.rule().accepts(|| body)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}

/// A list of bodies that can be copied: the latest in an array, and a link to those before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Exceptions {
    count: u32,
    latest: [BodyId; MAX_INLINE],
    earlier: Option<&'static Exceptions>,
}

impl Exceptions {
    const NONE: Self = Self { count: 0, latest: [BodyId { slot: 0, generation: 0 }; _], earlier: None };

    #[inline(always)]
    fn only(body: BodyId) -> Self {
        let mut exceptions = Self { count: 1, ..Self::NONE };
        exceptions.latest[0] = body;
        exceptions
    }

    fn push(&mut self, body: BodyId) {
        // A filter that is given the same few bodies again and again must not grow.
        if self.contains(body) {
            return;
        }
        if self.count as usize == self.latest.len() {
            *self = Self { earlier: Some(self.interned()), ..Self::NONE };
        }
        self.latest[self.count as usize] = body;
        self.count += 1;
    }

    #[inline]
    fn contains(&self, body: BodyId) -> bool {
        self.parts().any(|part| part.contains(&body))
    }

    /// The bodies, in runs, the latest run first.
    #[inline]
    fn parts(&self) -> impl Iterator<Item = &[BodyId]> {
        core::iter::successors(Some(self), |part| part.earlier)
            .map(|part| &part.latest[..part.count as usize])
    }

    /// A copy that lasts as long as the program. A game that makes the same filter on every tick gets the same copy.
    #[cfg(feature = "std")]
    #[cold]
    fn interned(self) -> &'static Self {
        use std::collections::BTreeSet;
        use std::sync::{Mutex, PoisonError};

        static ALL: Mutex<BTreeSet<&'static Exceptions>> = Mutex::new(BTreeSet::new());
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let copy = all.get(&self).copied().unwrap_or_else(|| Box::leak(Box::new(self)));
        all.insert(copy);
        copy
    }

    /// A copy that lasts as long as the program. Sharing equal ones would need a lock, which `core` lacks.
    #[cfg(not(feature = "std"))]
    #[cold]
    fn interned(self) -> &'static Self {
        Box::leak(Box::new(self))
    }
}

/// The exceptions are stored as a plain list, in the order in which they were made.
#[cfg(feature = "serde")]
impl serde::Serialize for Exceptions {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut parts: alloc::vec::Vec<&[BodyId]> = self.parts().collect();
        parts.reverse();
        parts.concat().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Exceptions {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut exceptions = Self::NONE;
        for body in alloc::vec::Vec::deserialize(deserializer)? {
            exceptions.push(body);
        }
        Ok(exceptions)
    }
}

/// What every query takes: a [`Filter`], or a closure `Fn(BodyId) -> bool` that says whether a body counts. A closure
/// may be asked about a body more than once.
///
/// It has no methods to call and cannot be implemented elsewhere, so only generic code needs to import it.
pub trait BodyFilter {
    #[doc(hidden)]
    fn rule(&self) -> Rule<'_>;
}

impl BodyFilter for Filter {
    #[inline(always)]
    fn rule(&self) -> Rule<'_> {
        let exceptions = (self.exceptions.count > 0).then_some(&self.exceptions);
        Rule { exceptions, ..Rule::layers(self.layers) }
    }
}

/// A [`Filter`] and a closure, which a body must both pass.
#[derive(Clone, Copy)]
struct Matching<F> {
    filter: Filter,
    test: F,
}

impl<F: Fn(BodyId) -> bool> BodyFilter for Matching<F> {
    #[inline(always)]
    fn rule(&self) -> Rule<'_> {
        self.filter.rule().with_test(&self.test)
    }
}

impl<F: Fn(BodyId) -> bool> BodyFilter for F {
    #[inline(always)]
    fn rule(&self) -> Rule<'_> {
        Rule::layers(u32::MAX).with_test(self)
    }
}

/// Any kind of filter as one type, so that the queries are compiled once.
///
/// The crate does not export it, and that is what seals [`BodyFilter`].
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub(super) layers: u32,
    exceptions: Option<&'a Exceptions>,
    test: Option<&'a dyn Fn(BodyId) -> bool>,
}

impl<'a> Rule<'a> {
    #[inline(always)]
    pub(super) fn layers(layers: u32) -> Self {
        Self { layers, exceptions: None, test: None }
    }

    #[inline(always)]
    pub(super) fn with_test(self, test: &'a dyn Fn(BodyId) -> bool) -> Self {
        debug_assert!(self.test.is_none());
        Self { test: Some(test), ..self }
    }

    /// Whether a body that is in the layers counts. Most rules need not look up its id, so `body` does that.
    #[inline(always)]
    pub(super) fn accepts(&self, body: impl Fn() -> BodyId) -> bool {
        self.exceptions.is_none_or(|exceptions| !exceptions.contains(body()))
            && self.test.is_none_or(|test| test(body()))
    }
}
