/* host
# The keyboard of VS Code's Shader Toy extension.
name = "VS Code"
signs = ["#iKeyboard"]

[inputs]
iKeyboard = "key_events"
*/
uniform sampler2D iKeyboard;

bool isKeyDown(int key) { return texelFetch(iKeyboard, ivec2(key, 0), 0).r > 0.0; }
bool isKeyPressed(int key) { return texelFetch(iKeyboard, ivec2(key, 1), 0).r > 0.0; }
bool isKeyToggled(int key) { return texelFetch(iKeyboard, ivec2(key, 2), 0).r > 0.0; }
bool isKeyReleased(int key) { return texelFetch(iKeyboard, ivec2(key, 3), 0).r > 0.0; }

// A browser's key codes.
const int Key_Backspace = 8, Key_Tab = 9, Key_Enter = 13, Key_Shift = 16, Key_Ctrl = 17;
const int Key_Alt = 18, Key_Pause = 19, Key_Caps = 20, Key_Escape = 27;
const int Key_PageUp = 33, Key_PageDown = 34, Key_End = 35, Key_Home = 36, Key_Insert = 45;
const int Key_Delete = 46;
const int Key_LeftArrow = 37, Key_UpArrow = 38, Key_RightArrow = 39, Key_DownArrow = 40;
const int Key_0 = 48, Key_1 = 49, Key_2 = 50, Key_3 = 51, Key_4 = 52;
const int Key_5 = 53, Key_6 = 54, Key_7 = 55, Key_8 = 56, Key_9 = 57;
const int Key_A = 65, Key_B = 66, Key_C = 67, Key_D = 68, Key_E = 69;
const int Key_F = 70, Key_G = 71, Key_H = 72, Key_I = 73, Key_J = 74;
const int Key_K = 75, Key_L = 76, Key_M = 77, Key_N = 78, Key_O = 79;
const int Key_P = 80, Key_Q = 81, Key_R = 82, Key_S = 83, Key_T = 84;
const int Key_U = 85, Key_V = 86, Key_W = 87, Key_X = 88, Key_Y = 89;
const int Key_Z = 90;
const int Key_Numpad0 = 96, Key_Numpad1 = 97, Key_Numpad2 = 98, Key_Numpad3 = 99, Key_Numpad4 = 100;
const int Key_Numpad5 = 101, Key_Numpad6 = 102, Key_Numpad7 = 103, Key_Numpad8 = 104, Key_Numpad9 = 105;
const int Key_F1 = 112, Key_F2 = 113, Key_F3 = 114, Key_F4 = 115, Key_F5 = 116;
const int Key_F6 = 117, Key_F7 = 118, Key_F8 = 119, Key_F9 = 120, Key_F10 = 121;
const int Key_F11 = 122, Key_F12 = 123;
const int Key_SemiColon = 186, Key_Equal = 187, Key_Comma = 188, Key_Dash = 189, Key_Period = 190;
const int Key_ForwardSlash = 191;
