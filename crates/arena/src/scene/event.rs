//! Changes that are made between two ticks.

use super::{BoundsMode, Obstacle, SceneActor};

/// A change made between two ticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Shows other bounds, and pairs them as that mode does.
    SetBounds(BoundsMode),
    /// Makes bodies block movement, or not.
    SetSolid(bool),
    /// Gives the player another model or skin. With no player, one joins.
    SetPlayerModel(String),
    /// Adds this many bots, in free places.
    AddBots(u32),
    /// Removes the newest bots: this many, or all that there are.
    RemoveBots(u32),
    /// Changes [`Sim::listed_obstacles`](crate::Sim::listed_obstacles).
    EditObstacle(Change<Obstacle>),
    /// Changes a still one of [`Sim::listed_actors`](crate::Sim::listed_actors).
    EditActor(Change<SceneActor>),
}

/// One change to a list of rows. Rows count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change<T> {
    /// Puts a new row at this index, which may be the list's length.
    Insert(usize, T),
    /// Puts another row in place of this one.
    Replace(usize, T),
    /// Takes this row away.
    Remove(usize),
}

impl<T: Clone> Change<T> {
    /// The change that would undo this one, when it has been made to `rows`. `None` if it does not fit them.
    pub fn inverse(&self, rows: &[T]) -> Option<Self> {
        match *self {
            Self::Insert(index, _) => self.fits(rows).then_some(Self::Remove(index)),
            Self::Replace(index, _) => Some(Self::Replace(index, rows.get(index)?.clone())),
            Self::Remove(index) => Some(Self::Insert(index, rows.get(index)?.clone())),
        }
    }

    pub(crate) fn index(&self) -> usize {
        let (Self::Insert(index, _) | Self::Replace(index, _) | Self::Remove(index)) = self;
        *index
    }

    /// The row that this change brings in, if any.
    pub(crate) fn new_row(&self) -> Option<&T> {
        match self {
            Self::Insert(_, row) | Self::Replace(_, row) => Some(row),
            Self::Remove(_) => None,
        }
    }

    /// The row that this change takes out of `rows`, if any.
    pub(crate) fn old_row<'a>(&self, rows: &'a [T]) -> Option<&'a T> {
        match self {
            Self::Insert(..) => None,
            Self::Replace(index, _) | Self::Remove(index) => rows.get(*index),
        }
    }

    /// Whether its index is one that `rows` have, or for an insertion, their end.
    pub(crate) fn fits(&self, rows: &[T]) -> bool {
        match self {
            Self::Insert(index, _) => *index <= rows.len(),
            Self::Replace(index, _) | Self::Remove(index) => *index < rows.len(),
        }
    }

    /// Makes the change to `rows`, which it must [fit](Self::fits).
    pub(crate) fn apply_to(&self, rows: &mut Vec<T>) {
        match self {
            Self::Insert(index, row) => rows.insert(*index, row.clone()),
            Self::Replace(index, row) => rows[*index] = row.clone(),
            Self::Remove(index) => _ = rows.remove(*index),
        }
    }
}
