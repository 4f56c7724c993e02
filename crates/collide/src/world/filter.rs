use super::BodyId;

/// Which bodies a query sees: those in any of some layers, less a few named ones.
///
/// ```
/// use collide::{Circle, Filter, Ray, Vec2, World};
///
/// const ACTORS: u32 = 1 << 1;
/// let mut world = World::new();
/// let [shooter, target] = [0.0, 9.0].map(|x| world.insert(Circle::new(Vec2::new(x, 0.0), 1.0), ACTORS));
/// let shot = Ray::new(Vec2::ZERO, Vec2::X);
/// assert_eq!(world.cast_ray(shot, 99.0, Filter::layers(ACTORS).except(shooter)).unwrap().body, target);
/// assert_eq!(world.cast_ray(shot, 99.0, |body| body != shooter).unwrap().body, target);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    layers: u32,
    count: u32,
    exceptions: [BodyId; Self::MAX_EXCEPTIONS],
}

impl Filter {
    /// Every layer.
    pub const ALL: Self = Self::layers(u32::MAX);

    const MAX_EXCEPTIONS: usize = 4;

    /// The bodies whose layers share a bit with `mask`.
    #[inline]
    pub const fn layers(mask: u32) -> Self {
        Self { layers: mask, count: 0, exceptions: [BodyId { slot: 0, generation: 0 }; Self::MAX_EXCEPTIONS] }
    }

    /// The same bodies less `body`.
    ///
    /// # Panics
    ///
    /// At the fifth exception. To leave out more, use a closure.
    #[inline]
    #[must_use]
    pub const fn except(mut self, body: BodyId) -> Self {
        assert!(
            (self.count as usize) < Self::MAX_EXCEPTIONS,
            "a Filter takes 4 exceptions; a closure takes more"
        );
        self.exceptions[self.count as usize] = body;
        self.count += 1;
        self
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}

/// What every query takes: a [`Filter`], or a closure `Fn(BodyId) -> bool` that says whether a body counts. A closure
/// may be asked about a body more than once.
///
/// It is sealed and has no methods to call, so only generic code needs to import it.
pub trait BodyFilter: Sealed {}

impl BodyFilter for Filter {}
impl<F: Fn(BodyId) -> bool> BodyFilter for F {}

pub(crate) use sealed::{Rule, Sealed};

mod sealed {
    use super::{BodyId, Filter};

    /// Either kind of filter as one type, so that the queries are compiled once.
    #[derive(Clone, Copy)]
    pub struct Rule<'a> {
        pub(crate) layers: u32,
        exceptions: &'a [BodyId],
        test: Option<&'a dyn Fn(BodyId) -> bool>,
    }

    impl Rule<'_> {
        /// Whether a body that is in the layers counts. Most rules need not look up its id.
        #[inline(always)]
        pub(crate) fn accepts(&self, body: impl Fn() -> BodyId) -> bool {
            self.exceptions.iter().all(|exception| *exception != body())
                && self.test.is_none_or(|test| test(body()))
        }
    }

    pub trait Sealed {
        fn rule(&self) -> Rule<'_>;
    }

    impl Sealed for Filter {
        #[inline(always)]
        fn rule(&self) -> Rule<'_> {
            Rule { layers: self.layers, exceptions: &self.exceptions[..self.count as usize], test: None }
        }
    }

    impl<F: Fn(BodyId) -> bool> Sealed for F {
        #[inline(always)]
        fn rule(&self) -> Rule<'_> {
            Rule { layers: u32::MAX, exceptions: &[], test: Some(self) }
        }
    }
}
