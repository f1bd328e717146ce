package scan

// The general paths, which the fast ones must equal.
var (
	AppendAnyClauses   = appendAnyClauses
	AppendEnglishToken = appendEnglishToken
	UnitsByGeneralPath = unitsByGeneralPath
	WeighsChinese      = weighsChinese
)
