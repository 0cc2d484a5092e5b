// Where check_scenes.py stops. The comment after each call has commands for gdb in backquotes, each followed
// by what it must print. There a star stands for any text, and a line break for a space.
#pragma once

inline void look() {}

/// The commands must give the same on a core file.
inline void look_in_core_too() {}
