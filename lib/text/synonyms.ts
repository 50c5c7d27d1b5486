// Rows are separated by commas. A row's first word is the plain English for the rest.

/** English words, and pairs of words joined by "_", that developers use for one thing. */
export const ENGLISH_SYNONYMS = "pr prs pull_request merge_request,fix repair,bug defect," +
  "docs doc documentation document,dependency dep deps,config configuration configure cfg conf,repo repository," +
  "database db,environment env,performance perf,vulnerability vuln cve,delete remove removal,error err," +
  "fail failure,rollback roll_back,cleanup clean_up tidy,setup set_up,login log_in sign_in signin," +
  "logout log_out sign_out,signup sign_up,checkout check_out,changelog change_log release_note,upgrade bump," +
  "production prod,auth authentication authenticate,folder directory dir,image picture img,message msg," +
  "parameter param,button btn,dialog modal popup,dropdown drop_down,frontend front_end,backend back_end," +
  "lint linter,format formatter fmt,typecheck type_check,analyze analysis,security secure,library lib," +
  "app application,kubernetes k8s,javascript js,typescript ts,i18n internationalization,a11y accessibility," +
  "slow slower slowly slowness slowdown sluggish,fast faster,review look_over,rerun re_run,sync synchronize," +
  "summary summarize,explain explanation,install installation,implement implementation,debug troubleshoot," +
  "benchmark bench,backup back_up,outdated out_dated,safe safety,ready readiness,create make_a make_an,lookup look_up,check make_sure," +
  "broken not_work doesn't_work doesnt_work isn't_work don't_work didn't_work won't_work stop_work busted";

/** Simplified Chinese, with the words of Taiwan and Hong Kong in Simplified characters. */
export const CHINESE_WORDS =
  // Version control and delivery
  "commit 提交,push 推送 推到 推上去 推,pull 拉取,merge 合并 合入,pr 合并请求 拉取请求,branch 分支,rebase 变基," +
  "conflict 冲突,repo 仓库 代码库,clone 克隆,tag 标签 打标,version 版本 版本号 版,release 发布 发版 发行 释出," +
  "deploy 部署 上线 布署,rollback 回滚 回退,revert 撤销 还原,changelog 更新日志 变更日志 发布说明 更新记录 变更记录," +
  "build 构建 建置,compile 编译,bundle 打包,install 安装,uninstall 卸载,upgrade 升级 升到 升,downgrade 降级," +
  "dependency 依赖 相依 依赖包 依赖项,package 套件 软件包 包,library 库 函式库,pipeline 流水线,ci 持续集成," +
  "production 生产 线上 正式环境 生产环境,staging 预发 预发布,environment 环境,remote 远程 远端,local 本地 本机," +
  "diff 差异,issue 工单 议题,container 容器,cluster 集群,outdated 过时 过期,deprecated 废弃 弃用," +
  // Actions
  "fix 修复 修正 修好 修掉 修理 修,resolve 解决,handle 处理,debug 调试 排查 除错 侦错,locate 定位," +
  "change 修改 改动 更改 变更 改成 改为 改,update 更新,adjust 调整,add 添加 增加 新增 加上 加入 补充 补上 补全 补齐 加 补," +
  "create 创建 新建 建立 建,write 编写 撰写 写,rewrite 重写,generate 生成 产生,implement 实现 实作,develop 开发," +
  "delete 删除 删掉 移除 去掉 去除 删,rename 重命名 改名 重新命名,move 移动 移到 挪,copy 复制 拷贝,paste 粘贴," +
  "replace 替换 换成 取代,switch 切换 切到,convert 转换 转成,refactor 重构,migrate 迁移 迁到,split 拆分 拆成 拆," +
  "extract 提取 抽取 抽出,simplify 简化,optimize 优化 最佳化,improve 改进 改善 完善 提升 提高,reduce 减少 降低," +
  "cleanup 清理 整理 清除,review 审查 评审 审核 审阅 走查 检阅 审,audit 审计 稽核,check 检查 核对 检测,verify 验证 校验," +
  "confirm 确认,scan 扫描 扫,analyze 分析,investigate 调查 调研 研究,compare 对比,evaluate 评估," +
  "find 查找 找到 找出 寻找 找 查,search 搜索 搜寻 搜,view 查看,read 读取 阅读,show 显示 展示,list 列表 列出 清单," +
  "explain 解释 讲解 讲讲 介绍,understand 了解 理解,summary 总结 汇总 摘要,translate 翻译,run 运行 执行 跑,rerun 重跑," +
  "start 启动 开始,restart 重启,stop 停止,continue 继续,retry 重试,open 打开 开启 开,close 关闭 关掉,enable 启用," +
  "disable 禁用 停用,save 保存 储存,load 加载 载入,refresh 刷新,upload 上传,download 下载,import 导入 汇入," +
  "export 导出 汇出,sync 同步,send 发送,receive 接收,backup 备份,restore 恢复,reset 重置,init 初始化,format 格式化 格式," +
  "sort 排序,filter 过滤 筛选,parse 解析,render 渲染,click 点击 单击,select 选择 选中,drag 拖拽 拖动,scroll 滚动," +
  "hide 隐藏,edit 编辑,preview 预览,print 打印,cancel 取消,support 支持 支援,prepare 准备,finish 完成,call 调用 呼叫," +
  "return 返回,redirect 跳转,connect 连接 连线,monitor 监控,reproduce 复现 重现,design 设计,mockup 设计稿 设计图,plan 计划 方案 规划," +
  "redesign 重新设计,integrate 集成 接入 整合,ignore 忽略,skip 跳过,reply 回复,encrypt 加密,compress 压缩,mock 模拟," +
  // Faults and qualities
  "bug 缺陷 故障 臭虫,problem 问题 毛病,error 错误 报错 出错,exception 异常,crash 崩溃 闪退 崩 当机 宕机,fail 失败," +
  "broken 坏了 坏掉 挂了 失效 不工作 不能用 用不了 不生效 不起作用 打不开,unresponsive 没反应 无反应 没有反应 无响应," +
  "wrong 不对 不正确,warning 警告,timeout 超时 逾时,hang 卡死 卡住,slow 慢 缓慢 变慢 卡顿 卡,fast 加速 提速 加快," +
  "performance 性能 效能,latency 延迟 耗时,bottleneck 瓶颈,memory 内存 记忆体,leak 泄漏 泄露,security 安全 安全性 资安," +
  "vulnerability 漏洞 弱点,injection 注入,risk 风险,quality 质量 品质,regression 回归,cause 原因 根因,missing 缺少 缺失," +
  "duplicate 重复,compatible 兼容 相容,parallel 并行 平行,concurrent 并发,async 异步,incident 事故,alert 告警 报警," +
  "test 测试 测试用例 用例 单测 测,unit 单元,coverage 覆盖率 覆盖,benchmark 压测 基准,e2e 端到端,new 新,old 旧,latest 最新," +
  // Code and back end
  "code 代码 程式码 源码,program 程序 程式,project 项目 专案 工程,file 文件 档案,folder 目录 文件夹 资料夹,path 路径," +
  "module 模块 模组,function 函数 函式,method 方法,variable 变量 变数,parameter 参数,type 类型 型别,field 字段 栏位," +
  "object 对象 物件,array 数组 阵列,string 字符串 字串,logic 逻辑,algorithm 算法 演算法,architecture 架构,structure 结构," +
  "framework 框架,feature 功能 特性,requirement 需求,script 脚本,command 命令 指令,tool 工具,plugin 插件 外挂,hook 钩子," +
  "template 模板 范本,config 配置 组态,setting 设置 设定,docs 文档 说明文档 说明文件,comment 注释 评论 注解,example 示例 例子 范例," +
  "log 日志,report 报告 报表,api 接口,endpoint 端点,request 请求,response 响应,route 路由,service 服务," +
  "server 服务器 服务端 伺服器,client 客户端,backend 后端 后台,frontend 前端,middleware 中间件,gateway 网关,proxy 代理," +
  "database 数据库 资料库,data 数据 资料,query 查询,index 索引,transaction 事务,cache 缓存 快取,queue 队列 伫列,task 任务," +
  "thread 线程 执行绪,process 进程,network 网络 网路,port 端口,domain 域名,certificate 证书 凭证,storage 存储,model 模型," +
  "prompt 提示词,agent 智能体,workflow 工作流 流程,system 系统,app 应用,status 状态,event 事件,callback 回调,rule 规则," +
  "user 用户 使用者,account 账号 帐号 账户,login 登录 登入 登陆,logout 登出,signup 注册,password 密码,auth 认证 鉴权 授权," +
  "permission 权限,role 角色,token 令牌,secret 密钥 金钥,session 会话,order 订单,payment 支付 付款,cart 购物车," +
  "product 商品 产品,price 价格,email 邮件 邮箱,message 消息 讯息 信息,notification 通知,date 日期,time 时间," +
  "history 历史,record 记录,result 结果,input 输入 输入框,output 输出,content 内容,name 名称 名字,default 默认 预设," +
  "stats 统计,metric 指标,i18n 国际化 多语言,chinese 中文,english 英文,weekly 周报 每周,daily 日报 每日,online 在线," +
  // User interface
  "ui 界面 介面,page 页面 网页 页,homepage 首页 主页,component 组件 元件,button 按钮,dialog 弹窗 对话框 弹框 模态框," +
  "dropdown 下拉框 下拉菜单 下拉选单 下拉,menu 菜单 选单,form 表单,table 表格,chart 图表,card 卡片,icon 图标 图示," +
  "image 图片 图像,screenshot 截图,video 视频 影片,audio 音频,link 链接 连结,title 标题,text 文本 文字 文案,font 字体," +
  "color 颜色,style 样式,theme 主题,layout 布局 版面,animation 动画,background 背景,border 边框,spacing 间距,align 对齐 居中," +
  "width 宽度,height 高度,size 大小 尺寸,position 位置,sidebar 侧边栏 侧栏,navigation 导航 导航栏,toolbar 工具栏," +
  "tab 标签页 选项卡,panel 面板,window 窗口 视窗,screen 屏幕 萤幕,option 选项,checkbox 复选框,toggle 开关,hint 提示," +
  "pagination 分页,avatar 头像,dashboard 仪表盘 看板,editor 编辑器,browser 浏览器,terminal 终端,mobile 移动端 手机," +
  "keyboard 键盘,mouse 鼠标 滑鼠,shortcut 快捷键,dark 深色 暗色,blank 白屏 空白,detail 详情,progress 进度,profile 个人资料";
