//! Asks the X server what the keys type.

use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::protocol::xkb::{self, ConnectionExt, GetMapRequest, KeySymMap, MapPart};

use crate::platform::input::KeyCode;

/// X numbers the keys as the kernel does, but from 8.
const FIRST_KEYCODE: u32 = 8;

/// Each key, with what it types at each level of the layout in use; `None` if there is no server to ask.
pub(super) fn keys() -> Option<Vec<(KeyCode, Vec<Option<char>>)>> {
    use x11rb::connection::RequestConnection;

    let (connection, _) = x11rb::connect(None).ok()?;
    connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let device_spec = xkb::ID::USE_CORE_KBD.into();
    let group = u8::from(connection.xkb_get_state(device_spec).ok()?.reply().ok()?.group);
    let request = GetMapRequest { device_spec, full: MapPart::KEY_SYMS, ..GetMapRequest::default() };
    let reply = connection.send_trait_request_with_reply(request).ok()?.reply().ok()?;

    let mut keys = Vec::new();
    for (keycode, symbols) in (u32::from(reply.first_key_sym)..).zip(reply.map.syms_rtrn?) {
        if let PhysicalKey::Code(position) = PhysicalKey::from_scancode(keycode.checked_sub(FIRST_KEYCODE)?) {
            keys.push((position, levels_in_group(&symbols, group)));
        }
    }
    Some(keys)
}

/// A group is one of the layouts that the user switches between. For a key that has fewer, they go round.
fn levels_in_group(key: &KeySymMap, group: u8) -> Vec<Option<char>> {
    let group_count = (key.group_info & 0x0f).max(1);
    let width = usize::from(key.width);
    let levels = key.syms.iter().skip(usize::from(group % group_count) * width).take(width);
    levels
        .map(|&keysym| xkeysym::Keysym::new(keysym).key_char().filter(|symbol| !symbol.is_control()))
        .collect()
}
