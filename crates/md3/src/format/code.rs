//! Stable names for everything that can be wrong with an asset.

use std::fmt;

macro_rules! codes {
    ($($variant:ident $name:literal $meaning:literal $advice:literal;)*) => {
        /// A kind of trouble. Its [name](Code::name) never changes, so scripts may match on it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &'static [Code] = &[$(Code::$variant),*];

            /// The stable name, such as `missing-image`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }

            /// What to do about it, in a sentence or two.
            pub fn advice(self) -> &'static str {
                match self {
                    $(Code::$variant => $advice,)*
                }
            }
        }
    };
}

// Errors come first, down to `NothingToCheck`.
codes! {
    Unreadable "unreadable" "A path does not exist or cannot be read."
        "Check the path and its permissions.";
    BadArchive "bad-archive" "A pk3, or an entry in it, is damaged."
        "Download it again, or repack it as a plain zip with deflate and no password.";
    BadModel "bad-model" "An MD3 cannot be parsed."
        "Export the model again; the message names the field that is wrong.";
    BadAnimation "bad-animation" "An `animation.cfg` or a `.framegroups` cannot be parsed."
        "Give each row four numbers: first frame, count, looping frames, fps. A player needs 25 rows.";
    BadSkin "bad-skin" "A skin file cannot be read."
        "Save it as text, with one `surface,material` on each line.";
    BadScript "bad-script" "A shader script cannot be read."
        "Save it as text of at most 16 MiB.";
    BadImage "bad-image" "An image cannot be decoded, or is too large."
        "Save it again as TGA, JPEG or PNG, at most 8192 pixels a side.";
    BadPlayer "bad-player" "A player lacks a file, or its text file cannot be parsed."
        "A player needs lower.md3, upper.md3, head.md3 and animation.cfg, or a text file that names them.";
    NothingToCheck "nothing-to-check" "A path holds no model, skin, script or image."
        "Point at an MD3, a player folder, a game folder or a pk3.";
    OverLimit "over-limit" "Something is over one of the game's limits."
        "Split the surface or trim the model, unless it is meant for an engine with higher limits.";
    StoredBounds "stored-bounds" "A frame's stored box or sphere misses vertices."
        "The game may cull the model while it is in view. Export it to .md3 to fit the bounds.";
    Normals "normals" "Normals disagree with the faces."
        "It will be lit from the wrong side. Export it to .md3 with --recompute-normals.";
    BadNumber "bad-number" "A tag or a UV is not a usable number, and was replaced."
        "Look for a zero scale or a broken constraint on that frame, and export again.";
    SurfaceFrames "surface-frames" "A surface's frame count differs from the model's."
        "Export the model again, with the same frame range for every object.";
    MissingTag "missing-tag" "A tag that joins parts is absent."
        "Add the tag, under exactly that name. `pack` corrects its case.";
    AnimationRange "animation-range" "An animation uses frames that the model lacks."
        "Correct the line that names them, or export the missing frames.";
    AnimationSyntax "animation-syntax" "Part of an `animation.cfg` was skipped."
        "Put `//` before remarks, and keep four numbers on each row.";
    LodFrames "lod-frames" "A level of detail has fewer frames than the full model."
        "Export every level of detail with the same frames.";
    SkinSyntax "skin-syntax" "A line of a skin file was skipped."
        "Write the line as `surface,material`.";
    IncompleteSkin "incomplete-skin" "A skin lacks the file for one part."
        "Add the file: the game needs lower_NAME.skin, upper_NAME.skin and head_NAME.skin.";
    NoDefaultSkin "no-default-skin" "A player has no skin named `default`."
        "Add lower_default.skin, upper_default.skin and head_default.skin.";
    NoMaterial "no-material" "A surface names no material."
        "List the surface in the skin file, or give it a shader name when exporting.";
    MissingImage "missing-image" "A material or an image is named but not there."
        "Add it, correct its name, or also give the game folder that holds it.";
    ScriptSyntax "script-syntax" "Part of a shader script was skipped."
        "Correct the line; the game may drop the whole material, or the whole file.";
    TopDownTga "top-down-tga" "A TGA is stored top row first."
        "The game shows it upside down. Save it with the origin at the bottom left.";
    Packaging "packaging" "A pk3's models are one level too deep: inside a folder, or inside another pk3."
        "Unzip it. A pk3 must have `models` at its top.";
    ArchiveFormat "archive-format" "A pk3 is a kind of zip that the game does not read."
        "Zip it again with deflate, no zip64 and plain names, or make it with `pack`.";
    MisplacedFile "misplaced-file" "A file has a name or a folder in which the game does not look."
        "Move or rename it as the message says. `pack` does so for you.";
    MissingIcon "missing-icon" "A skin has no `icon_SKIN.tga`."
        "Add a 64 x 64 TGA of that name, or let `pack` draw one.";
    ImageFormat "image-format" "An image is of a kind that the game does not read."
        "Save it as a 24-bit or 32-bit TGA, or as an RGB JPEG, with the matching extension. `pack` converts it.";
    WrongPath "wrong-path" "A path finds its image or material here, but not in the game."
        "Write the whole path from the game folder, in at most 63 characters. `pack` does so for you.";
    Encoding "encoding" "A text file is saved in a way that the game does not read."
        "Save it as plain ASCII or UTF-8, with LF or CRLF line ends. `pack` does so for you.";
    DuplicateMaterial "duplicate-material" "A material is defined twice, differently."
        "Give one of them another name. To replace an installed script, give yours the same file name.";
    MisspeltSurface "misspelt-surface" "A skin names a surface that the model lacks, and leaves out one that it has."
        "Correct the name. `info` lists the model's surfaces.";
    TwinSurfaces "twin-surfaces" "A skin gives different materials to surfaces that the game cannot tell apart."
        "Rename one of the surfaces, and export the model again. The game ignores a final `_1` or the like.";
    Winding "winding" "A surface's faces are wound backwards."
        "Export it to .md3 with --fix-winding, which turns them round.";
    EndOffset "end-offset" "An MD3's header gives the wrong size for the file."
        "Export it to .md3, which writes the right size. `pack` does so for you.";
    MissingLod "missing-lod" "A model's levels of detail have a gap, or are another model's."
        "Rename it to end in `_1.md3`.";
    UnknownPlayer "unknown-player" "A skin's player is not there, so the skin cannot be tried on it."
        "Give the game folder or the pk3 that holds the player, with --assets.";
    ShadowedImage "shadowed-image" "A player wears two images whose names differ only by their extensions."
        "Give one of them another name.";
    FileCase "file-case" "A loose file's name differs in case from the name that is sought."
        "Rename the file, or `pack` the folder: case does not matter in a pk3.";
    DefinitionSyntax "definition-syntax" "Part of a MODELDEF or an `md3.cfg` was skipped."
        "Correct the line, or name the model's image with --texture.";
    VertexColour "vertex-colour" "A material takes vertex colours, which an MD3 does not have."
        "Use `rgbGen lightingDiffuse`, and take the alpha from the image. Only a model that is compiled into a map gets them.";
    SpriteQuads "sprite-quads" "An `autosprite` material is on a surface that is not made of separate quads."
        "Give each sprite four vertices and two triangles of its own, or take the deform out.";
    MissingModel "missing-model" "A MODELDEF names a model that is not there."
        "Add the model, correct its name or the `Path` before it, or also give the mod that holds it.";
    NotDrawn "not-drawn" "Part of a material is right for its own engine, but is not drawn here."
        "Nothing needs mending. Look at the model in its own game.";
}

impl Code {
    /// Whether the code means that something cannot load at all.
    pub fn is_error(self) -> bool {
        self <= Self::NothingToCheck
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
