package scan

import "testing"

func TestIsChinese(t *testing.T) {
	for text, want := range map[string]bool{
		"他在北京读书。":                                    true,
		"好":                                          true,
		"我用iPhone 15 Pro Max拍的":                      true,
		"打开 Visual Studio Code":                      true,
		"用 git push origin main 推送":                  true,
		"Let it be 是我最喜欢的歌":                          true,
		"The Sound of Silence 这首歌很好听":                true,
		"详见https://example.org/a/b/to/the/page?id=7": true,
		"":                          false,
		"12:30 :)":                  false,
		"They don't knock.":         false,
		"He said 你好":                false,
		"I love 北京":                 false,
		"Welcome to 中华人民共和国":        false,
		"The word 的 is a particle.": false,
		"茶 is the word for tea.":    false,
	} {
		if got := IsChinese(text); got != want {
			t.Errorf("IsChinese(%q) = %v", text, got)
		}
	}
}
