package value

import (
	"math"

	"github.com/seqtag/seqtag/tagger/internal/numeral"
)

// A form is one way to write a value. It sees text as plaintext.Narrow gives it. Of
// two that match the same text, the earlier holds. One of no kind hides a look-alike.
type form struct {
	kind       string
	certainty  Certainty
	expression string
	check      check
}

const (
	gap      = `( ?- ?| )?` // between any two digits, since lines wrap anywhere
	digit    = `(` + gap + `\d)`
	decimal  = `(\d{1,3}([,，]\d{3}){1,6}|\d{1,18})(\.\d{1,12})?`
	year     = `(1\d|20)\d\d`
	month    = `(0?[1-9]|1[0-2])`
	day      = `(0?[1-9]|[12]\d|3[01])`
	clock    = `([01]?\d|2[0-4])[:：][0-5]\d([:：][0-5]\d(\.\d{1,9})?)?`
	china    = `((\+|00)? ?86|\((\+|00)?86\))` + gap
	extended = `( ?(转|分机|(?i:ext\.?|x)) ?\d{1,6})?`
	resident = `[1-9]` + digit + `{16}` + gap + `[\dXx]`
	card     = `\d{13,19}|\d{4}(( ?- ?| {1,2})\d{4}){3}([ -]\d{3})?|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{6} \d{10,13}`
	code     = `(USD|EUR|GBP|CNY|RMB|rmb|JPY|HKD|TWD|CAD|AUD|CHF|SGD|INR|KRW)`
	sign     = `((US|HK|NT|AU|CA|NZ|[ACSR])?\$|[¥￥€£￡₹₩₽])`
	scale    = `( ?[万亿千]{1,2}|[kKmMbBw]|bn|mn|[ -](?i:thousand|million|billion|trillion))?`
	to       = ` ?[-~～至到] ?`
)

var afterPhoneWord = follows("电话 電話 手机 手機 座机 热线 熱線 传真 傳真 致电 拨打 客服 电话是 电话为 电话号码 手机号 联系方式 tel tel. phone telephone fax call mobile cell")

// numbers are the forms of either language.
var numbers = []form{
	{ID, Firm, resident, all(hasBirthday, passesMod11)},
	{ID, Firm, `[1-9]\d{14}`, all(hasBirthday, follows("身份证 身份证号 身份证号码 身份證 id"))},
	{ID, Suspect, `[1-9]\d{5}[ -]?\d{8}[ -]?\d{3}[\dXx]`, hasBirthday},
	{ID, Suspect, `\d{17}[Xx]`, nil},
	{Phone, Firm, `(` + china + `)?1[3-9]` + digit + `{9}|1[3-9]\d\.\d{4}\.\d{4}|1[3-9]\d[ -]?\*{4}[ -]?\d{4}`, nil},
	{Card, Firm, card, all(passesLuhn, isWholeWord, func(c context) bool { return '2' <= c.text[0] && c.text[0] <= '6' || c.text[0] == '9' })},
	{Card, Suspect, card, nil},
	{Phone, Firm, `(0(10|2\d|[3-9]\d\d)` + gap + `|\(0\d{2,3}\) ?|` + china + `\d{2,3}` + gap + `)[2-9]\d{2,3}[ -]?\d{4}(-\d{1,4})?` + extended, isWholeWord},
	{Phone, Firm, `[48]00` + digit + `{7}`, all(isWholeWord, not(precedes("元 人 美元")))},
	{Phone, Firm, `(1[ .-]?)?(\([2-9]\d\d\)[ -]?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}` + extended, isWholeWord},
	{Phone, Firm, `0\d{1,4}[ -]\d{3,4}[ -]?\d{3,4}`, all(isWholeWord, hasDigits(10, 11))},
	{Phone, Firm, `(\+ ?\d{1,3}|\(\+\d{1,3}\))[ .-]?(\(\d{1,4}\)[ .-]?)?\d{1,12}([ .-]\d{2,8}){0,4}` + extended,
		all(hasDigits(9, 15), func(c context) bool { return !isDigit(last(c.before)) })},
	{Phone, Firm, `\d{5,12}|\d{3,4}[ -]\d{4}`, afterPhoneWord},
	{Phone, Firm, `[1一幺][三四五六七八九][零〇一幺二三四五六七八九]{9}`, nil},

	{Date, Firm, year + `(-` + month + `-|/` + month + `/|\.` + month + `\.)` + day + `(T` + clock + `(Z|[+-]\d\d:?\d\d)?)?`, standsAlone},
	{Date, Firm, day + `/` + day + `/(` + year + `|\d\d)|` + day + `(-` + day + `-|\.` + day + `\.)` + year, standsAlone},
	{Date, Firm, year + `[-/](0[1-9]|1[0-2])|(0[1-9]|1[0-2])/` + year, all(standsAlone, not(precedes("- /")))},
	{Date, Firm, `(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])`, follows("日期 时间 生日 于 date dob on")},
	{Time, Firm, clock + `(` + to + clock + `)?`, not(follows("比分 比例 以"))},
	{Money, Firm, `(` + sign + `|` + code + sign + `?|人民币` + sign + `?) ?` + decimal + scale + `(` + to + sign + `?` + decimal + scale + `)?( ?(元整?|` + code + `))?`, nil},
	{Money, Firm, decimal + scale + ` ?(` + code + `|[€¥￥])|\d{1,3}(\.\d{3})*,\d\d ?(€|EUR)`, not(func(c context) bool { return isDigit(first(c.after)) })},
	{Percent, Firm, `(` + decimal + `%?` + to + `)?(` + decimal + `|\.\d{1,6}) ?[%‰]`, nil},
}

const longNumber = `\d(( ?- ?| {1,3})?\d){6,}|\d{2,6}([._/\t]\d{3,8}){2,}`

// longNumbers are tried on what the other forms leave, such as a phone number that lacks a digit.
var longNumbers = []form{
	{Phone, Suspect, longNumber, all(hasDigits(7, 12), not(isInFraction))},
	{Card, Suspect, longNumber, hasDigits(13, math.MaxInt)},
}

const (
	hanNumerals = numeral.Digits + numeral.Magnitudes
	hanDigit    = `[零〇○一二三四五六七八九]`
	hanNumber   = `([` + numeral.Digits + `十拾百千几数][` + hanNumerals + `]*(点` + hanDigit + `+)?)`
	amount      = `(((\d{1,4}[万亿]){0,2}` + decimal + ` ?|` + hanNumber + `)[多余几]?[十百千万亿]{0,3}[多余]?)`
	count       = `((\d{1,4}(\.\d)? ?|[一二两三四五六七八九十百千几数][零一二两三四五六七八九十百千万]{0,6})[多余几]?)`
	upTo59      = `( ?\d\d? ?|[二三四五]?十[一二三四五六七八九]?|[零廿]?[一二两三四五六七八九])`
	currency    = `((美|欧|日|港|澳|加|韩|新加坡)元|美金|英镑|港币|新?台币|人民币|卢布|法郎|马克|卢比|泰铢|美分|[元圆](人民币|新?台币|港币)?|块钱)`
	hanYear     = `((公元前?|民国)` + count + `年|(\d{4} ?|` + hanDigit + `{4})(年度?|财年)|(今|去|明|前|后|本|上|同|当|次|翌|每)年度?)`
	hanMonth    = `(( ?` + month + ` ?|十[一二]?|[一二三四五六七八九元正腊])月份?)`
	thisMonth   = `((本|上个?|下个?|这个|当|同|次|每个?)月)`
	hanDay      = `(` + upTo59 + `[日号])`
	yearPart    = `([上下]半年|年?[初底末中]|第?[一二三四1-4]季度|[春夏秋冬][季天]?|[头前]` + count + `个?(月|季度))`
	monthPart   = `([初底末]|[上中下]旬)`
	weekday     = `((本|这|上|下|每)?个?(周|星期|礼拜)[一二三四五六日天])`
	period      = `(` + count + `(年半?|个[多半]?(月|星期|季度|世纪|工作日|交易日)|周年?|天|星期)多?|半个?(年|月|世纪)多?)`
	since       = `(以?来|[以之]?[前后内]|间)?`
	dayPart     = `(凌晨|清晨|早晨|早上|上午|中午|下午|傍晚|晚上|晚间|夜间|深夜|午夜|[今昨明当][晚早晨夜])`
	hanClock    = upTo59 + `[点时](钟|整|半|[一三]刻|` + upTo59 + `分(` + upTo59 + `秒)?|[0-5]\d)?[许多]?`
)

// straddling are words that begin with what could end a date, as in 2020年中国.
const straddling = "中国 中國 中央 中共 中华 中華 中美 中心 中学 中方 中文 中东 中山 中期 日本 天安 天津 天然 内蒙 内地 内容 内部 初中 初步 前往 前线 " +
	"前总 后勤 来自 来到 来访 月食 月球 月亮 底特 春节 秋收 夏威 冬奥 度假 间接 周恩 周边 周围 号召 年轻 年龄 多个 多名 多家 许多 整体 整个 整理"

// traditional pairs each character of the forms with its traditional one.
const traditional = "点點万萬亿億两兩几幾数數余餘欧歐韩韓镑鎊币幣卢盧马馬圆圓块塊钱錢国國财財后後当當腊臘个個这這号號头頭周週礼禮纪紀来來内內间間" +
	"时時钟鐘许許岁歲节節过過现現转轉机機农農历曆阳陽圣聖诞誕庆慶劳勞动動贰貳叁叄陆陸"

var chinese = []form{
	{"", Firm, `[十百千]分|[万千]一|一块儿|一点[点儿]|一[时天]一|[一二三多]元(化|论|一次|二次|方程|函数)|年[年月]|千年虫|一年级|[二三四五六七八九1-9]年级|一成不变|九天揽月`, nil},
	{Percent, Firm, `[百千万]分之(` + amount + `|百)(` + to + `(百分之)?` + amount + `)?|` + amount + `个百分点`, nil},
	{Percent, PartOfName, `[一二两三四五六七八九1-9]{1,2}成[一二三四五六七八九半多]?`, not(precedes("员 員 立 为 為 功 本 果 品 分 绩 长 都 人 年 熟 交 就 型 像"))},
	{Money, PartOfName, `[一二三四五六七八九十百千万][元圆]`, not(precedes("素 件 旦 月 首 钱"))},
	{Money, Firm, `(人民币|港币|新台币|美金)? ?(` + amount + to + `)?` + amount + ` ?` + currency + `(零?` + count + `[角毛]|[壹贰叁肆伍陆柒捌玖]角)?(零?[壹贰叁肆伍陆柒捌玖]分)?整?`,
		not(precedes("素 件 旦 首"))},
	{Money, Firm, `(人民币|港币|新台币) ?` + amount + `|` + count + `(块` + count + `毛|[毛角分]钱)|[万亿]` + currency, nil},
	{Money, Firm, amount + `块[1-9一二三四五六七八九]?`, func(c context) bool { return c.text != "一块" && (!isHan(first(c.after)) || afterPriceWord(c)) }},
	{Money, Firm, `(` + decimal + ` ?|` + hanNumber + `)[万亿]`, all(afterPriceWord, func(c context) bool { return !isHan(first(c.after)) })},

	{Date, PartOfName, hanMonth + `|` + year + `年|` + hanDigit + `{4}年|[今明昨]日|明天|` + weekday, nil},
	{Date, Firm, hanYear + `(` + to + hanYear + `)?(` + yearPart + `)?|今年以?来|现年|` + year + to + hanYear + `|` + thisMonth + monthPart + `?`, nil},
	{Date, Firm, `(农历)?(` + hanYear + `|\d\d年)?(` + upTo59 + to + `)?` + hanMonth + `(` + hanDay + `|初[一二三四五六七八九十]|` + monthPart + `)?(` +
		to + `(` + hanYear + `?` + hanMonth + hanDay + `?|` + hanDay + `))?`, nil},
	{Date, Firm, thisMonth + hanDay + `|(今|昨|前|后|当|每)天|(本|上|下|这)周末?|今后|日前|[翌次当]日|近[年日]来?|全年|[上下]半年|年[初底末]|月[初底末]|周末|` +
		`第[一二三四1-4]季度|[一二三四]季度`, not(follows("如 目 之 以 然 最 提 安 完 附 靠"))},
	{Date, PartOfName, `(\d\d? ?|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九])日(` + to + hanDay + `|[以之]?[前后内])?`, not(precedes("游 本 元 三餐"))},
	{Date, PartOfName, `(过去|未来|今后|最近|近|前|头|第)?(` + count + to + `)?` + period + since + `|多年来?|` + count + `(周?岁)`, not(precedes("级 級 制"))},
	{Date, PartOfName, `((本|上个?|下个?|` + count + `)世纪)(初|末|中叶)?|((本|上个?|` + count + `)世纪)?` + count + `年代(初期?|末期?|中期|后期)?`, nil},
	{Date, WholeName, `(春|元宵|清明|端午|中秋|重阳|国庆|劳动|圣诞)节|元旦|除夕|[春夏秋冬]季|[秦汉隋唐宋元明清][朝代]`, not(follows("说 证 表 声 发"))},
	{Time, Firm, `(` + dayPart + `|[早晚]) ?(` + hanClock + `|` + clock + `)(` + to + dayPart + `?(` + hanClock + `|` + clock + `))?`, not(precedes("点 儿"))},
	{Time, Firm, `(\d\d? ?[点时]|` + upTo59 + `[点时](钟|整|半|[一三]刻|` + upTo59 + `分(` + upTo59 + `秒)?))(` + to + hanClock + `)?`, not(follows("第"))},
	{Time, PartOfName, dayPart + `|(` + count + `个?[多半]?|半个?)(小时|钟头|分钟|秒钟?)` + since, nil},
}

var afterPriceWord = follows("价 价格 售价 总价 花 花了 付 付了 金额 预算 月薪 年薪 工资 融资 投资 罚款 赔偿 营收 利润 收入 借 要 卖 才")

const (
	small     = `(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty)`
	large     = `(hundred|thousand|million|billion|trillion)`
	spelled   = `(?i:(` + small + `|a ` + large + `)([ -](` + small + `|` + large + `( and ` + small + `)?))*)`
	number    = `(` + decimal + scale + `|` + spelled + `)`
	fullMonth = `(January|February|March|April|May|June|July|August|September|October|November|December)`
	anyMonth  = `(?i:` + fullMonth + `|(Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?)`
	nthDay    = day + `(st|nd|rd|th)?`
	dayName   = `(?i:(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)`
	onDay     = `((` + dayName + `|(Mon|Tues?|Wed|Thu|Thurs|Fri|Sat|Sun)\.?),? )?`
	relative  = `(?i:last|next|this) `
	zone      = `( (UTC|GMT|[ECMP][SD]?T|CET|BST))?`
)

var english = []form{
	{Percent, Firm, `(` + number + `( to |-))?` + number + `[ -](?i:per ?cent|percentage points?|pct)`, nil},
	{Money, Firm, number + `[ -](?i:(US |U\.S\. )?dollars?|euros?|cents?|yuan|yen|rupees|bucks|pence|pounds sterling)( and ` + number + ` cents)?`, nil},

	{Date, Firm, onDay + `(` + anyMonth + ` ` + nthDay + `( ?- ?` + nthDay + `)?(,? ` + year + `)?|(` + nthDay + ` ?- ?)?` + nthDay + `( of)? ` + anyMonth + `(,? ` + year + `)?|` +
		anyMonth + `(,| of)? ` + year + `)|` + day + `[-/]` + anyMonth + `[-/](` + year + `|\d\d)`, isNoVerb},
	{Date, Firm, relative + `(` + dayName + `|` + fullMonth + `|week(end)?|month|quarter|year|spring|summer|fall|autumn|winter)|yesterday|today|tomorrow|(Q[1-4]|H[12]|FY) ?` + year, nil},
	{Date, PartOfName, dayName + `|Yesterday|Today|Tomorrow|(?i:(the )?((early|mid|late)[ -])?(` + year + `'?s|\d\d?(st|nd|rd|th)[ -]century))`, not(startsTitle)},
	{Date, PartOfName, `(?i:(the (past|last|next|first) )?(` + number + `|a few|several)[ -](business )?(day|week|month|year|decade)s?([ -](ago|later|earlier|old))?|` +
		`a (day|week|month|year|decade) (ago|later|earlier)|the (first|second|third|fourth) quarter( of ` + year + `)?)`, nil},
	{Date, WholeName, `((early|mid|late)[ -])?` + fullMonth + `( ` + year + `)?`, func(c context) bool { return c.text != "May" || afterDateWord(c) }},
	{Date, PartOfName, `(1[5-9]|20)\d\d`, func(c context) bool { return afterDateWord(c) || last(c.before) == '(' && first(c.after) == ')' }},
	{Date, PartOfName, `(1[5-9]|20)\d\d ?- ?(1[5-9]|20)\d\d|(19|20)\d\d-[2-9]\d`, all(standsAlone, not(precedes("-")))},
	{Time, Firm, `((` + month + `|` + clock + `) ?- ?)?(` + month + `(\.[0-5]\d)?|` + clock + `) ?(?i:[ap]m|[ap]\.m\.?)` + zone + `|` + clock + zone + `|(` + month + `|(?i:` + small + `)) o['’]clock`,
		not(follows("比分 比例 以"))},
	{Time, PartOfName, `(?i:noon|midnight|tonight|(this|last|yesterday|tomorrow) (morning|afternoon|evening|night)|(` + number + `|an|half an)[ -](hour|minute)s?( (ago|later))?|` + number + ` seconds)`, nil},
}

var afterDateWord = follows("in since of from by until till to and or before after during between around early late year for through the born died spring summer fall autumn winter ©")
