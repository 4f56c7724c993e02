//! Stored forms that have a version, which the first release left out.
//!
//! In a format that names its fields, the version is a field that defaults to 1. In one that does not, what comes first must
//! tell the versions apart. So there it is a mark: a value of the type that version 1 began with, which version 1 never had.

use core::fmt;
use core::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A stored struct whose first field is its [`Version`].
pub(crate) trait Versioned: DeserializeOwned {
    /// The name of the type that is stored.
    const NAME: &str;
    /// What errors call it.
    const NOUN: &str;
    /// The fields of any version. A format that names no fields lets no more than this many be read.
    const FIELDS: &[&str];
    const NEWEST: u32;

    /// The type of the field that version 1 began with.
    type First: Serialize + DeserializeOwned;

    /// The mark that stands for `version`.
    fn mark(version: u32) -> Self::First;

    /// The version that `first` stands for, if it is a mark.
    fn marked_by(first: &Self::First) -> Option<u32>;

    /// Reads the rest from a format that names no fields. Version 1 has its `first` field read already.
    fn read_rest<'de, A: SeqAccess<'de>>(
        version: Version<Self>,
        first: Option<Self::First>,
        fields: &mut A,
    ) -> Result<Self, A::Error>;

    /// Reads the next of `fields`, which must be there.
    fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
        fields.next_element()?.ok_or_else(|| A::Error::custom(format_args!("the {} ends early", Self::NOUN)))
    }

    /// Reads any version that this release knows.
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(Self::NAME, Self::FIELDS, AnyVersion(PhantomData))
    }
}

/// The version of the stored form `T`.
pub(crate) struct Version<T>(u32, PhantomData<T>);

impl<T: Versioned> Version<T> {
    pub const NEWEST: Self = Self(T::NEWEST, PhantomData);

    pub fn is_first(&self) -> bool {
        self.0 == 1
    }

    /// Refuses a `version` that a later release wrote.
    fn known<E: Error>(version: u32) -> Result<Self, E> {
        if version > T::NEWEST {
            return Err(E::custom(format_args!(
                "the {} is of version {version}, from a later collide",
                T::NOUN
            )));
        }
        Ok(Self(version, PhantomData))
    }
}

impl<T> Default for Version<T> {
    fn default() -> Self {
        Self(1, PhantomData)
    }
}

impl<T: Versioned> Serialize for Version<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            T::mark(self.0).serialize(serializer)
        }
    }
}

impl<'de, T: Versioned> Deserialize<'de> for Version<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Self::known(u32::deserialize(deserializer)?);
        }
        let damaged = || D::Error::custom(format_args!("the {}'s version is damaged", T::NOUN));
        Self::known(T::marked_by(&T::First::deserialize(deserializer)?).ok_or_else(damaged)?)
    }
}

struct AnyVersion<T>(PhantomData<T>);

impl<'de, T: Versioned> Visitor<'de> for AnyVersion<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a {}", T::NOUN)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
        let first = T::next(&mut fields)?;
        match T::marked_by(&first) {
            Some(version) => T::read_rest(Version::known(version)?, None, &mut fields),
            None => T::read_rest(Version::default(), Some(first), &mut fields),
        }
    }
}
